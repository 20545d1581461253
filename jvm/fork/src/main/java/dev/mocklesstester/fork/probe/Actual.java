package dev.mocklesstester.fork.probe;

import dev.mocklesstester.fork.snapshot.Snapshot;
import dev.mocklesstester.fork.snapshot.Snapshots;
import dev.mocklesstester.fork.wire.Output;
import java.util.Arrays;

/**
 * Ends a test with a snapshot of an expression's value. To learn the actual value of a failing assertion, {@code
 * native/gate/src/actual.rs} runs a copy of the test that calls this. The overloads show whether the type is primitive.
 */
public final class Actual {
    private static final int LONGEST_TEXT = 800;
    private static final int MOST_FRAMES = 24;

    private final Snapshots snapshots;

    public Actual(String testPackage) {
        snapshots = Snapshots.forRepairs(testPackage);
    }

    public void stop(boolean value) {
        stop(value, boolean.class);
    }

    public void stop(byte value) {
        stop(value, byte.class);
    }

    public void stop(char value) {
        stop(value, char.class);
    }

    public void stop(short value) {
        stop(value, short.class);
    }

    public void stop(int value) {
        stop(value, int.class);
    }

    public void stop(long value) {
        stop(value, long.class);
    }

    public void stop(float value) {
        stop(value, float.class);
    }

    public void stop(double value) {
        stop(value, double.class);
    }

    public void stop(Object value) {
        stop(value, value == null ? Object.class : value.getClass());
    }

    /** This is called after a void call has returned. */
    public void stop() {
        throw new Stop(Snapshot.NOTHING, void.class, "", new StackTraceElement[0]);
    }

    /** This is called with whatever the expression threw, which is a {@link Stop} if it gave a value. */
    public void stopAfter(Throwable thrown) {
        if (thrown instanceof Stop) {
            throw (Stop) thrown;
        }
        throw new Stop(snapshots.ofException(thrown), thrown.getClass(), "", thrown.getStackTrace());
    }

    private void stop(Object value, Class<?> type) {
        Snapshot snapshot = snapshots.of(new Object[] {value}, 0);
        throw new Stop(snapshot, type, snapshot.isOpaque() ? textOf(value) : "", new StackTraceElement[0]);
    }

    /** Returns an object's {@code toString}, or "" if that is too long or is only {@code Object}'s default. */
    private static String textOf(Object value) {
        String text = String.valueOf(value.toString());
        boolean isDefault = text.endsWith("@" + Integer.toHexString(value.hashCode()));
        return isDefault || text.length() > LONGEST_TEXT ? "" : text;
    }

    /** Carries the snapshot out of the test, as its failure. */
    public static final class Stop extends Error {
        private static final long serialVersionUID = 1L;

        /** The snapshot in its wire form. It is encoded at once, since a fixture may yet change the value. */
        public final byte[] answer;

        private Stop(Snapshot snapshot, Class<?> type, String text, StackTraceElement[] stack) {
            Output out = new Output();
            snapshot.write(out);
            out.literal(type).text(text).i32(Math.min(stack.length, MOST_FRAMES));
            Arrays.stream(stack).limit(MOST_FRAMES).forEach(frame -> out.text(frame.getClassName())
                    .text(frame.getMethodName()));
            answer = Arrays.copyOf(out.array(), out.length());
        }
    }
}
