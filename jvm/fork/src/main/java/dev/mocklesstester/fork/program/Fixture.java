package dev.mocklesstester.fork.program;

import dev.mocklesstester.fork.wire.Input;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;

/** Does for each program what the set-up and tear-down methods of its test will do. Operations are given by their ids. */
public final class Fixture {
    private static final Object[] NO_ARGUMENTS = {};

    private final int[] classSetUp;
    private final int[] setUp;
    private final int[] tearDown;

    /** Each row has a method that registers something, the one that removes it, and the argument to hand on to that. */
    private final int[][] removals;

    private final Deque<CleanUp> pending = new ArrayDeque<>();
    private final Map<Linker.Linked, Object> fields = new IdentityHashMap<>();

    private interface CleanUp {
        void run() throws Throwable;
    }

    public Fixture() {
        classSetUp = new int[0];
        setUp = new int[0];
        tearDown = new int[0];
        removals = new int[0][];
    }

    public Fixture(Input in) {
        classSetUp = numbers(in, in.i32());
        setUp = numbers(in, in.i32());
        tearDown = numbers(in, in.i32());
        removals = new int[in.i32()][];
        Arrays.setAll(removals, row -> numbers(in, 3));
    }

    private static int[] numbers(Input in, int count) {
        int[] numbers = new int[count];
        Arrays.setAll(numbers, i -> in.i32());
        return numbers;
    }

    boolean hasSetUp() {
        return classSetUp.length + setUp.length > 0;
    }

    boolean hasTearDown() {
        return !pending.isEmpty();
    }

    void setUp(Linker linker) throws Throwable {
        if (!linker.isClassSetUp && classSetUp.length > 0) {
            for (int id : classSetUp) {
                linker.link(id).action.apply(NO_ARGUMENTS);
            }
            linker.isClassSetUp = true;
        }
        for (int i = tearDown.length - 1; i >= 0; i--) {
            Linker.Action action = linker.link(tearDown[i]).action;
            pending.push(() -> action.apply(NO_ARGUMENTS));
        }
        for (int id : setUp) {
            call(linker.link(id), NO_ARGUMENTS, linker);
        }
    }

    /** Runs an operation, and notes what must be undone after it. */
    Object call(Linker.Linked linked, Object[] arguments, Linker linker) throws Throwable {
        if (linked.isField && fields.containsKey(linked)) {
            return fields.get(linked);
        }
        if (linked.cleanUp != null && !linked.isField) {
            pending.push(() -> linked.cleanUp.apply(NO_ARGUMENTS));
        }
        Object value = linked.action.apply(arguments);
        if (linked.isField) {
            fields.put(linked, value);
            pending.push(() -> linked.cleanUp.apply(new Object[] {value}));
        }
        for (int[] removal : removals) {
            if (linker.operation(removal[0]).isSameMember(linked.operation)) {
                pending.push(() -> linker.link(removal[1]).action.apply(new Object[] {arguments[removal[2]]}));
            }
        }
        return value;
    }

    /** Runs all clean-ups, the latest first. Returns the first failure among them, or null. */
    Throwable tearDown() {
        Throwable first = null;
        while (!pending.isEmpty()) {
            try {
                pending.pop().run();
            } catch (Throwable thrown) {
                first = first == null ? thrown : first;
            }
        }
        fields.clear();
        return first;
    }
}
