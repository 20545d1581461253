package dev.mocklesstester.fork.weave;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.fork.probe.Distances;
import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.fork.wire.Output;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DecisionWeaverTest {
    private final Woven woven = new Woven(Sample.class);

    @BeforeEach
    void grantSteps() {
        Steps.grant(Integer.MAX_VALUE);
    }

    @Test
    void anEqualityIsAsFarAsItsOperandsAreApart() throws Throwable {
        assertEquals(List.of(60f, 0f), distances("isHundred", 40));
        assertEquals(List.of(0f, 1f), distances("isHundred", 100));
    }

    @Test
    void aDistanceDoesNotOverflow() throws Throwable {
        assertEquals(List.of(100f - Integer.MIN_VALUE, 0f), distances("isHundred", Integer.MIN_VALUE));
    }

    @Test
    void anOrderingHasASlotForItsBoundary() throws Throwable {
        assertEquals(List.of(0f, 3f, 3f), distances("isBelowTen", 7L));
        assertEquals(List.of(1f, 0f, 0f), distances("isBelowTen", 10L));
        assertEquals(List.of(6f, 0f, 5f), distances("isBelowTen", 15L));
    }

    @Test
    void distancesStayExactInALongLoop() throws Throwable {
        // The loop's own test, then the limit with its boundary, then the equality.
        assertEquals(List.of(0f, 0f, 0f, 4002f, 0f, 4001f, 1001f, 0f), distances("countUpTo", 1000));
        assertEquals(List.of(0f, 0f, 0f, 1f, 0f, 0f, 0f, 0f), distances("countUpTo", 5001));
    }

    @Test
    void aSwitchHasASlotForEachLabelAndTheDefault() throws Throwable {
        assertEquals(List.of(2f, 488f, 0f), distances("select", 12));
        assertEquals(List.of(490f, 0f, 1f), distances("select", 500));
    }

    @Test
    void aNearerTextIsNearer() throws Throwable {
        float far = distances("isSesame", "x").get(1);
        float near = distances("isSesame", "sesamo").get(1);

        assertTrue(0 < near && near < far, near + " against " + far);
        assertEquals(0f, distances("isSesame", "sesame").get(1));
    }

    @Test
    void aDistanceAboveTheBarIsNotReported() throws Throwable {
        Distances.setThreshold(reported("isHundred", 40).keySet().iterator().next(), 10);

        assertEquals(List.of(0f), distances("isHundred", 40));
        assertEquals(List.of(5f, 0f), distances("isHundred", 95));
    }

    @Test
    void replacedComparisonsKeepTheirMeaningForNanZerosAndInfinities() throws Throwable {
        double[] values = {Double.NaN, -0.0, 0.0, 1.5, Double.MIN_VALUE, Double.NEGATIVE_INFINITY};
        for (double a : values) {
            for (double b : values) {
                assertEquals(Sample.relations(a, b), woven.call("relations", a, b), a + " and " + b);
            }
        }
    }

    /** In the order of the branches. */
    private List<Float> distances(String method, Object argument) throws Throwable {
        return List.copyOf(reported(method, argument).values());
    }

    private Map<Integer, Float> reported(String method, Object argument) throws Throwable {
        Distances.reset();
        woven.call(method, argument);
        Output out = new Output();
        Distances.write(out);
        ByteBuffer in = ByteBuffer.wrap(out.array());
        Map<Integer, Float> bySlot = new TreeMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            bySlot.put(in.getInt(), in.getFloat());
        }
        return bySlot;
    }

    static final class Sample {
        static boolean isHundred(int value) {
            return value == 100;
        }

        static boolean isBelowTen(long value) {
            return value < 10;
        }

        static int isSesame(String word) {
            return word.equals("sesame") ? 1 : 0;
        }

        static int countUpTo(int end) {
            int sum = 0;
            for (int i = 0; i < end; i++) {
                sum += (i > 5000 ? 1 : 0) + (i == 2000 ? 1 : 0);
            }
            return sum;
        }

        static int select(int value) {
            switch (value) {
                case 10:
                    return 1;
                case 500:
                    return 2;
                default:
                    return 0;
            }
        }

        static List<Boolean> relations(double a, double b) {
            return List.of(a < b, a <= b, a == b, a >= b, a > b, (float) a < (float) b, (float) a >= (float) b);
        }
    }
}
