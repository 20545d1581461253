package dev.mocklesstester.fork.weave;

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
    void aThrowStatementIsDeliberateEvenThroughAFinallyBlock() {
        assertTrue(isDeliberate("refuse"));
        assertTrue(isDeliberate("refuseThroughFinally"));
    }

    @Test
    void aPreconditionOfTheJdkIsDeliberate() {
        assertTrue(isDeliberate("require"));
    }

    @Test
    void aTranslatedAccidentIsDeliberate() {
        assertTrue(isDeliberate("translate"));
    }

    @Test
    void aNullDereferenceIsAnAccidentEvenAfterAPreconditionHeld() {
        assertFalse(isDeliberate("dereference"));
        assertFalse(isDeliberate("dereferenceAfterPrecondition"));
    }

    @Test
    void anAccidentThatIsPassedOnStaysOne() {
        assertFalse(isDeliberate("rethrow"));
        assertFalse(isDeliberate("dereferenceThroughFinally"));
    }

    @Test
    void theNullCheckThatJavacWritesIsAnAccident() {
        assertFalse(isDeliberate("reference"));
    }

    @Test
    void anErrorIsNeverDeliberate() {
        assertFalse(isDeliberate("unreachable"));
    }

    /** Of what the method throws when it is given null. */
    private boolean isDeliberate(String method) {
        Steps.grant(Integer.MAX_VALUE);
        Throws.reset();
        return Throws.isDeliberate(assertThrows(Throwable.class, () -> woven.call(method, (Object) null)));
    }

    static final class Sample {
        private static int cleanUps;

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
