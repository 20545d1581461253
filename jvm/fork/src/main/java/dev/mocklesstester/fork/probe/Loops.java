package dev.mocklesstester.fork.probe;

import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Finds the loop that keeps a program from ending. The last step may fall in any method that the loop calls, so the
 * program gets some more steps, and the outermost backward jump among them is taken.
 */
public final class Loops {
    private static final int SAMPLES = 1_500;

    /** A deeper stack is taken for recursion. */
    private static final int MOST_FRAMES = 200;

    private static int samplesLeft;
    private static List<StackFrame> outermost = List.of();

    private Loops() {}

    /** Starts a program. Walking the stack is slow, so most are not watched. */
    public static void reset(boolean isWatched) {
        samplesLeft = isWatched ? SAMPLES : 0;
        outermost = List.of();
    }

    /** Returns the stack at the loop's backward jump, innermost first. It is empty if no loop was seen. */
    public static List<StackFrame> stack() {
        // The step at the start of a method is its first instruction.
        return outermost.isEmpty() || outermost.get(0).getByteCodeIndex() == 0 ? List.of() : outermost;
    }

    static boolean wantsSamples() {
        return samplesLeft > 0;
    }

    /** Notes the place of a step beyond the budget. */
    static void sample() {
        samplesLeft--;
        String probes = Loops.class.getPackageName();
        List<StackFrame> stack = StackWalker.getInstance()
                .walk(frames -> frames.dropWhile(frame -> frame.getClassName().startsWith(probes))
                        .limit(MOST_FRAMES)
                        .collect(Collectors.toList()));
        if (stack.size() == MOST_FRAMES) {
            reset(false);
        } else if (outermost.isEmpty() || encloses(stack, outermost)) {
            outermost = stack;
        }
    }

    /** Of two loops in one method, the outer one jumps back from further down. */
    private static boolean encloses(List<StackFrame> one, List<StackFrame> other) {
        if (one.size() != other.size()) {
            return one.size() < other.size();
        }
        return one.get(0).getByteCodeIndex() > other.get(0).getByteCodeIndex();
    }
}
