package dev.mocklesstester.guard;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** Records how often, and where first, a test reads each {@link Source} between {@link #begin} and {@link #end}. */
public final class Reads {
    /** Only this many reads are counted, since each costs a walk of the stack and a test may draw a million numbers. */
    private static final int MOST_COUNTED = 256;

    private static volatile Reads recording;

    private static boolean hasReadClockOrChance;

    private final int[] counts = new int[Source.values().length];
    private final String[] firsts = new String[counts.length];

    private final Set<String> missingFiles = new ConcurrentSkipListSet<>();

    private Reads() {}

    public static void begin() {
        recording = new Reads();
    }

    public static Reads end() {
        Reads reads = recording;
        recording = null;
        return reads;
    }

    /** Whether the clock or chance was read since the last call. This is known outside a recording too. */
    public static boolean takeClockOrChance() {
        boolean hasRead = hasReadClockOrChance;
        hasReadClockOrChance = false;
        return hasRead;
    }

    /** Counts a read. {@code what} names the variable or property, or is null to name the JDK method instead. */
    static void note(Source source, String what) {
        hasReadClockOrChance |= source == Source.CLOCK || source == Source.CHANCE;
        Reads reads = recording;
        int at = source.ordinal();
        if (reads == null || reads.counts[at] >= MOST_COUNTED || !ThreadRole.isGuarded()) {
            return;
        }
        ThreadRole role = ThreadRole.current();
        if (role.inGuard) {
            return;
        }
        role.inGuard = true;
        try {
            String place = Readers.place(what, source);
            if (place != null && reads.counts[at]++ == 0) {
                reads.firsts[at] = source.words + " (" + place + ")";
            }
        } finally {
            role.inGuard = false;
        }
    }

    /** Notes a look for a file that is missing here, since another checkout may have it if git ignores it. */
    static void noteIfMissing(Path file) {
        Reads reads = recording;
        if (reads == null
                || reads.missingFiles.size() >= MOST_COUNTED
                || file.toString().endsWith(".class")) {
            return;
        }
        ThreadRole role = ThreadRole.current();
        role.inGuard = true;
        try {
            if (!Files.exists(file) && Readers.place(null, Source.MACHINE) != null) {
                reads.missingFiles.add(file.toString());
            }
        } finally {
            role.inGuard = false;
        }
    }

    public Set<String> missingFiles() {
        return missingFiles;
    }

    public Set<Source> sources() {
        Set<Source> sources = EnumSet.noneOf(Source.class);
        for (Source source : Source.values()) {
            if (count(source) > 0) {
                sources.add(source);
            }
        }
        return sources;
    }

    public int count(Source source) {
        return counts[source.ordinal()];
    }

    /** Returns "the clock (LocalDate.now, in Billing.isDue)" or the like for the first read, or null. */
    public String describe(Source source) {
        return firsts[source.ordinal()];
    }
}
