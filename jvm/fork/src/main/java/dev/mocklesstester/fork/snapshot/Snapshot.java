package dev.mocklesstester.fork.snapshot;

import dev.mocklesstester.fork.wire.Output;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * As much of a value as an assertion could check. On the wire it is the name of its kind and a list of literals, so a
 * new kind needs no new code there. The engine reads it in {@code Snapshot::from_parts}.
 */
public final class Snapshot {
    /** Stands for the result of a void call. */
    public static final Snapshot NOTHING = new Snapshot("nothing");

    /** Stands for the result of a getter that threw. */
    public static final Snapshot FAILED = new Snapshot("failed");

    final String kind;

    /** Each is a value that {@link Output#literal} can write. */
    final Object[] parts;

    /** The earlier statements whose results this container holds. */
    List<Integer> variables = List.of();

    Snapshot(String kind, Object... parts) {
        this.kind = kind;
        this.parts = parts;
    }

    /** Whether the value is an object that cannot be written as a literal. */
    public boolean isOpaque() {
        return kind.equals("object");
    }

    /** Whether the value is such a text, or holds one. */
    public boolean hasText(Predicate<String> isWanted) {
        boolean holdsValues = !isOpaque() && !kind.equals("enum");
        return holdsValues && Arrays.stream(parts).anyMatch(it -> it instanceof String && isWanted.test((String) it));
    }

    public void write(Output out) {
        out.text(kind).i32(parts.length);
        for (Object part : parts) {
            out.literal(part);
        }
    }

    /** Returns a hash that differs for values that a test could tell apart. It overwrites {@code scratch}. */
    public long hash(Output scratch) {
        scratch.truncate(0);
        write(scratch);
        return scratch.hash();
    }
}
