package dev.mocklesstester.guard;

import dev.mocklesstester.guard.Scenario.Level;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Notes each draw of a random number. In a {@link Scenario} it turns the draw into the lowest or highest that is
 * possible, which shows what would happen one time in a thousand.
 */
public final class Chance {
    /** Only this many draws are made extreme, so that code which draws until it gets a new number comes to an end. */
    private static final int MOST_EXTREME_DRAWS = 64;

    private static final double FARTHEST_GAUSSIAN = 6;

    private static final Map<Object, Boolean> UNSEEDED = Collections.synchronizedMap(new WeakHashMap<>());

    private static int draws;

    private Chance() {}

    /** Starts the count of draws again. It is called before each test of a scenario. */
    static void restart() {
        draws = 0;
    }

    /** The JDK calls this where it makes a number, for user code or for a method such as {@code shuffle}. */
    public static void drawn() {
        Reads.note(Source.CHANCE, null);
    }

    /** This is called at the end of a generator's constructor that takes no seed. */
    public static void unseeded(Object generator) {
        UNSEEDED.put(generator, true);
    }

    /** Returns what to use in place of a draw. {@code high} is exclusive, and {@code Math.random} has no generator. */
    public static long between(long drawn, Object generator, long low, long high) {
        Level level = level(generator);
        if (level == Level.USUAL) {
            return drawn;
        }
        // Draws from a wide range are kept apart, since code that makes identifiers needs them to differ.
        long apart = (double) high - low < Integer.MAX_VALUE ? 0 : draws - 1;
        return level == Level.LOW ? low + apart : high - 1 - apart;
    }

    public static int between(int drawn, Object generator, int low, int high) {
        return (int) between((long) drawn, generator, low, high);
    }

    public static double between(double drawn, Object generator, double low, double high) {
        Level level = level(generator);
        if (level == Level.USUAL) {
            return drawn;
        }
        return level == Level.LOW ? low : Math.nextDown(high);
    }

    public static float between(float drawn, Object generator, float low, float high) {
        Level level = level(generator);
        if (level == Level.USUAL) {
            return drawn;
        }
        return level == Level.LOW ? low : Math.nextDown(high);
    }

    public static boolean coin(boolean drawn, Object generator) {
        Level level = level(generator);
        return level == Level.USUAL ? drawn : level == Level.HIGH;
    }

    public static double gaussian(double drawn, Object generator) {
        return between(drawn, generator, -FARTHEST_GAUSSIAN, FARTHEST_GAUSSIAN);
    }

    public static void bytes(Object generator, byte[] drawn) {
        Level level = level(generator);
        if (level != Level.USUAL && drawn.length > 0) {
            Arrays.fill(drawn, (byte) (level == Level.LOW ? 0 : -1));
            drawn[drawn.length - 1] ^= (byte) (draws - 1);
        }
    }

    /** Says how to change this draw. A seeded generator gives the same numbers in every run, so its draws stay. */
    private static Level level(Object generator) {
        Level level = Scenario.levelOf(Source.CHANCE);
        if (level == Level.USUAL) {
            return level;
        }
        boolean isUnseeded = generator == null
                || generator instanceof ThreadLocalRandom
                || generator instanceof SecureRandom
                || UNSEEDED.containsKey(generator);
        return isUnseeded && draws++ < MOST_EXTREME_DRAWS ? level : Level.USUAL;
    }
}
