package dev.mocklesstester.fork.weave;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.fork.probe.Steps;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StepWeaverTest {
    private static final int BUDGET = 100;

    private final Woven woven = new Woven(Sample.class);

    @BeforeEach
    void grantSteps() {
        Steps.grant(BUDGET);
    }

    @AfterEach
    void liftBudget() {
        Steps.grant(Integer.MAX_VALUE);
    }

    @Test
    void aCallAndEachTurnOfALoopCostOneStep() throws Throwable {
        assertEquals(10, woven.call("loop", 10));
        assertEquals(11, Steps.used());
        assertFalse(Steps.isExhausted());
    }

    @Test
    void loopsRecursionAndLargeAllocationsAreStopped() {
        for (String method : new String[] {"loop", "recurse", "array", "grid", "buffer"}) {
            Steps.grant(BUDGET);

            assertThrows(Error.class, () -> woven.call(method, 1000), method);
            assertTrue(Steps.isExhausted(), method);
        }
    }

    @Test
    void catchingTheErrorDoesNotHideIt() throws Throwable {
        assertEquals(-1, woven.call("swallow", 1000));
        assertTrue(Steps.isExhausted());
    }

    @Test
    void theBudgetPausesInAStaticInitialiserAndResumesAfterIt() throws Throwable {
        assertEquals(50 * BUDGET, woven.call("initial"));
        assertEquals(1, Steps.used());
        assertFalse(Steps.isInInitializer());
    }

    @Test
    void aStaticInitialiserThatThrowsIsNoticed() {
        assertThrows(ExceptionInInitializerError.class, () -> new Woven(Broken.class).call("value"));
        assertTrue(Steps.isInInitializer());
    }

    static final class Sample {
        private static final int INITIAL = loop(50 * BUDGET);

        static int initial() {
            return INITIAL;
        }

        static int loop(int turns) {
            int count = 0;
            while (count < turns) {
                count++;
            }
            return count;
        }

        static int recurse(int depth) {
            return depth == 0 ? 0 : 1 + recurse(depth - 1);
        }

        static Object array(int size) {
            return new long[size];
        }

        static Object grid(int size) {
            return new byte[size][1];
        }

        static Object buffer(int size) {
            return new StringBuilder(size);
        }

        static int swallow(int turns) {
            try {
                return loop(turns);
            } catch (Throwable e) {
                return -1;
            }
        }
    }

    static final class Broken {
        private static final int VALUE = Integer.parseInt("many");

        static int value() {
            return VALUE;
        }
    }
}
