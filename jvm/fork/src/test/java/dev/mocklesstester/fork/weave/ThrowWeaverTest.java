package dev.mocklesstester.fork.weave;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.fork.probe.Throws;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

class ThrowWeaverTest {
    private final Woven woven = new Woven(Sample.class);

    @Test
    void aThrowStatementIsReportedEvenThroughAFinallyBlock() {
        assertTrue(isReported("refuse"));
        assertTrue(isReported("refuseThroughFinally"));
    }

    @Test
    void aPreconditionOfTheJdkIsReported() {
        assertTrue(isReported("require"));
    }

    @Test
    void aTranslatedAccidentIsReported() {
        assertTrue(isReported("translate"));
    }

    @Test
    void aNullDereferenceIsAnAccidentEvenAfterAPreconditionHeld() {
        assertFalse(isReported("dereference"));
        assertFalse(isReported("dereferenceAfterPrecondition"));
    }

    @Test
    void anAccidentThatIsPassedOnStaysOne() {
        assertFalse(isReported("rethrow"));
        assertFalse(isReported("dereferenceThroughFinally"));
    }

    @Test
    void theNullCheckThatJavacWritesIsAnAccident() {
        assertFalse(isReported("reference"));
    }

    @Test
    void theFactsNameTheClassesOfWhatWasThrownAndWhereAPreconditionThrewIt() {
        assertTrue(factsOf("unreachable").classes.contains("java.lang.Error "));
        assertEquals("java.util.Objects", factsOf("require").thrower);
    }

    @Test
    void theAuthorIsTheClassThatThrowsOrThatCallsAHelper() {
        assertEquals(Sample.class.getName(), factsOf("refuse").author);
        assertEquals(Sample.class.getName(), factsOf("require").author);
    }

    @Test
    void aNullCheckOfAParameterIsToldFromOneOfState() {
        assertEquals(Throws.NullCheck.OF_PARAMETER, factsOf("require").nullCheck);
        assertEquals(Throws.NullCheck.OF_STATE, factsOf("requireField").nullCheck);
        assertEquals(Throws.NullCheck.NONE, factsOf("refuse").nullCheck);
    }

    private boolean isReported(String method) {
        return factsOf(method) != Throws.NO_FACTS;
    }

    /** Returns the facts about what the method throws when it is given null. */
    private Throws.Facts factsOf(String method) {
        Steps.grant(Integer.MAX_VALUE);
        Throws.reset();
        return Throws.factsOf(assertThrows(Throwable.class, () -> woven.call(method, (Object) null)));
    }

    static final class Sample {
        private static int cleanUps;
        private static String owner;

        static void requireField(String text) {
            Objects.requireNonNull(owner, "owner");
        }

        static void refuse(String text) {
            throw new IllegalArgumentException(text);
        }

        static void refuseThroughFinally(String text) {
            try {
                refuse(text);
            } finally {
                cleanUps++;
            }
        }

        static void require(String text) {
            Objects.requireNonNull(text);
        }

        static int translate(String text) {
            try {
                return Integer.parseInt(text);
            } catch (NumberFormatException e) {
                throw new IllegalStateException(e);
            }
        }

        static int dereference(String text) {
            return text.length();
        }

        static int dereferenceAfterPrecondition(String text) {
            return Objects.checkIndex(0, 1) + text.length();
        }

        static int dereferenceThroughFinally(String text) {
            try {
                return text.length();
            } finally {
                cleanUps++;
            }
        }

        static int rethrow(String text) {
            try {
                return text.length();
            } catch (RuntimeException e) {
                throw e;
            }
        }

        static IntSupplier reference(String text) {
            return text::length;
        }

        static void unreachable(String text) {
            throw new AssertionError(text);
        }
    }
}
