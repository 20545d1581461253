package dev.mocklesstester.guard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThreadLocalsTest {
    @TempDir
    Path folder;

    @BeforeEach
    void makeThisTheTestsThread() {
        ThreadRole.current().armed = true;
    }

    @AfterEach
    void releaseTheThread() {
        ThreadRole.current().armed = false;
    }

    @Test
    void valueThatIsLeftSetIsReportedAndUndone() throws Exception {
        checkReported(
                "static final ThreadLocal<String> T = new ThreadLocal<>(); static void enter(String t) { T.set(t); }",
                "if (S.T.get() != null) throw new Error(); S.enter(\"a\");",
                "leaves the thread-local S.T set");
    }

    @Test
    void objectThatIsSetOnlyIfThereIsNoneIsStillState() throws Exception {
        checkReported(
                "static final ThreadLocal<Object> T = new ThreadLocal<>();"
                        + "static void begin() { if (T.get() != null) throw new Error(); T.set(new Object()); }",
                "S.begin();",
                "leaves the thread-local S.T set");
    }

    @Test
    void changeInsideTheInitialValueIsReportedAndUndone() throws Exception {
        checkReported(
                "static final ThreadLocal<List<String>> T = ThreadLocal.withInitial(ArrayList::new);"
                        + "static void push(String t) { T.get().add(t); }",
                "if (!S.T.get().isEmpty()) throw new Error(); S.push(\"a\");",
                "changes the contents of S.T");
    }

    @Test
    void changeInsideALazyContextIsReportedAndUndone() throws Exception {
        checkReported(
                "static final ThreadLocal<S> T = new ThreadLocal<>(); String user;"
                        + "static S getContext() { if (T.get() == null) T.set(new S()); return T.get(); }"
                        + "public void setUser(String u) { user = u; }",
                "if (S.getContext().user != null) throw new Error(); S.getContext().setUser(\"a\");",
                "writes S.user of the object in S.T");
    }

    @Test
    void valueThatTheTestTakesBackIsHarmless() throws Exception {
        checkHarmless("static final ThreadLocal<String> T = new ThreadLocal<>();", "S.T.set(\"a\"); S.T.remove();");
        checkHarmless(
                "static final ThreadLocal<Integer> T = ThreadLocal.withInitial(() -> 0);",
                "S.T.set(S.T.get() + 1); S.T.set(S.T.get() - 1);");
    }

    @Test
    void removingAValueTakesBackTheChangesBehindIt() throws Exception {
        String members = "static final ThreadLocal<S> T = new ThreadLocal<>(); S context; String user;"
                + "static S getContext() { if (T.get() == null) { S s = new S(); s.context = new S(); T.set(s); }"
                + " return T.get().context; } public void setUser(String u) { user = u; }";
        checkHarmless(members, "S.getContext().setUser(\"a\"); S.T.remove();");
    }

    @Test
    void buffersAndPoolsOfThemAreHarmless() throws Exception {
        checkHarmless(
                "static final ThreadLocal<char[]> T = new ThreadLocal<>();",
                "if (S.T.get() == null) S.T.set(new char[8]); S.T.get()[0]++;");
        checkHarmless(
                "static final ThreadLocal<Stack<StringBuilder>> T = ThreadLocal.withInitial(Stack::new);",
                "S.T.get().push(new StringBuilder());");
    }

    @Test
    void threadLocalOfAnObjectThatTheTestMadeIsHarmless() throws Exception {
        checkHarmless("final ThreadLocal<String> t = new ThreadLocal<>();", "new S().t.set(\"a\");");
    }

    @Test
    void entryThatIsLeftInTheMdcIsReportedAndUndone() throws Exception {
        checkReported(
                "static void enter(String id) { org.apache.logging.log4j.ThreadContext.put(\"id\", id); }",
                "if (!org.apache.logging.log4j.ThreadContext.isEmpty()) throw new Error(); S.enter(\"a\");",
                "leaves an entry in the ThreadContext");
    }

    /** The second run shows that the first was undone. */
    private void checkReported(String members, String test, String expected) throws Exception {
        try (Sample sample = new Sample(folder, members, test, UnaryOperator.identity())) {
            assertEquals(expected, sample.run());
            assertEquals(expected, sample.run());
        }
    }

    private void checkHarmless(String members, String test) throws Exception {
        try (Sample sample = new Sample(folder, members, test, UnaryOperator.identity())) {
            assertNull(sample.run());
            assertNull(sample.run());
        }
    }
}
