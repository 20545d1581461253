package dev.mocklesstester.guard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RewriterTest {
    private static final long DECADE = Duration.ofDays(3650).toMillis();

    @TempDir
    Path folder;

    @Test
    void methodNearTheSizeLimitCostsOnlyItsOwnTracking() throws Exception {
        String members = "static int n; static void huge() {" + "n = 0;".repeat(15_000) + "}";
        try (Sample sample = new Sample(folder, members, "S.huge(); S.n = 1;", bytes -> bytes)) {
            assertEquals("writes S.n", sample.run());
        }
    }

    @Test
    void classFileOlderThanClassConstantsIsTracked() throws Exception {
        try (Sample sample = new Sample(folder, "static int n = 2;", "S.n = 1;", RewriterTest::asJava4)) {
            assertEquals("writes S.n", sample.run());
        }
    }

    @Test
    void capturedVariablesStoredBeforeSuperStillVerify() throws Exception {
        String test = "long n = System.nanoTime(); new Object() { long get() { return n; } }.get();";
        try (Sample sample = new Sample(folder, "", test, bytes -> bytes)) {
            assertNull(sample.run());
        }
    }

    @Test
    void unreadableClassIsLeftAloneUnlessNeverCallDependsOnIt() {
        byte[] broken = {1, 2, 3};
        assertSame(broken, Rewriter.rewrite(broken));

        NeverCall.configure("Mailer#send");
        try {
            assertThrows(ClassFormatError.class, () -> Rewriter.rewrite(broken));
        } finally {
            NeverCall.configure("");
        }
    }

    @Test
    void systemClassLoaderIsTheOneThatHoldsTheTestClasspath() throws Exception {
        String test = "Thread thread = Thread.currentThread(); ClassLoader before = thread.getContextClassLoader();"
                + "thread.setContextClassLoader(S.class.getClassLoader());"
                + "try { if (ClassLoader.getSystemClassLoader() == S.class.getClassLoader()) S.n = 1; }"
                + "finally { thread.setContextClassLoader(before); }";
        try (Sample sample = new Sample(folder, "static int n = 2;", test, bytes -> bytes)) {
            assertEquals("writes S.n", sample.run());
        }
    }

    @Test
    void fileTimesMoveWithTheClock() throws Exception {
        long real = new File(".").lastModified();
        String test = "long old = new java.io.File(\".\").lastModified();"
                + "long nio = java.nio.file.Files.getLastModifiedTime(java.nio.file.Paths.get(\".\")).toMillis();"
                + "if (Math.min(old, nio) >= " + (real + DECADE) + "L) S.n = 1;";
        Clock.setOffsetMillis(DECADE);
        try (Sample sample = new Sample(folder, "static int n = 2;", test, bytes -> bytes)) {
            assertEquals("writes S.n", sample.run());
        } finally {
            Clock.setOffsetMillis(0);
        }
    }

    private static byte[] asJava4(byte[] bytes) {
        bytes[7] = 48;
        return bytes;
    }
}
