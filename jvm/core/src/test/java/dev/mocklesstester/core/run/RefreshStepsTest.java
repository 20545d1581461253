package dev.mocklesstester.core.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.engine.Refreshed;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.verify.StyleCheck;
import dev.mocklesstester.core.verify.Verification;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of the files that the engine has refreshed. Each says "old" until it is written. */
class RefreshStepsTest {
    private final List<Map<String, Object>> files = new ArrayList<>();
    private SampleBuild build;
    private Job job;

    @BeforeEach
    void createBuild(@TempDir Path root) {
        build = new SampleBuild(root);
        job = build.job();
    }

    @Test
    void aFileIsWrittenOnlyIfEachCheckHasTakenIt() {
        stage("Good", "new");
        stage("Broken", "broken");
        stage("Ugly", "ugly");
        stage("Failing", "new");
        stage("Unrun", "new");
        stage("Needy", "new")
                .put(
                        "needs",
                        List.of(Map.of(
                                "file",
                                path("Ugly"),
                                "path",
                                "Ugly.java",
                                "text",
                                build.root.resolve("staged/Ugly.java"))));
        Map<String, String> outcomes = Map.of("Failing", SampleBuild.FAIL, "Unrun", SampleBuild.ABSENT);
        build.outcome = (name, all) -> outcomes.getOrDefault(name, SampleBuild.PASS);

        refresh(true);

        assertEquals("new", text(path("Good")));
        Map<String, String> reasons = Map.of(
                "Broken", "compiler rejects",
                "Ugly", "check taste rejects",
                "Failing", "under the build's runner, Failing#works fails",
                "Unrun", "did not run Unrun#works",
                "Needy", "needs the new text of Ugly.java");
        reasons.forEach(this::assertLeft);
    }

    @Test
    void aCheckThatTheBuildSkipsWithholdsTheFile() {
        stage("Good", "new");

        refresh(false);

        assertLeft("Good", "the build skipped a step");
    }

    @Test
    void theRestOfAFileThatStillHasABrokenTestIsCompiledAndRun() {
        stage("Half", "repaired, broken").put("runnable", build.write("checked/Half.java", "repaired"));
        files.get(0).put("toRemove", List.of(Map.of("member", "gone", "text", "cannot find symbol")));

        refresh(true);

        assertEquals("repaired, broken", text(path("Half")));
        assertEquals(1, build.runs);
        String summary = text(Refreshed.folder(job.work()).resolve("summary.md"));
        assertTrue(summary.contains("To be removed") && summary.contains("Half#gone"), summary);
    }

    @Test
    void aFileFollowsItsClassToTheNewName() {
        stage("Till", "new")
                .putAll(Map.of("movesTo", path("Register"), "testClass", "Register", "path", "Register.java"));

        refresh(true);

        assertEquals("new", text(path("Register")));
        assertFalse(Files.exists(path("Till")));
    }

    @Test
    void aTestThatIsKnownToFailDoesNotWithholdItsFile() {
        stage("Half", "new");
        build.outcome = (name, all) -> "</testcase><testcase classname='Half' name='outdated'>" + SampleBuild.FAIL;

        refresh(true);

        assertEquals("new", text(path("Half")));
    }

    @Test
    void aFileIsDeletedWithItsClassUnlessItWasEditedMeanwhile() {
        for (String name : List.of("Empty", "Edited")) {
            stage(name, "").putAll(Map.of("action", "delete", "tests", List.of()));
            build.changes.forEach(change -> change.remove("staged"));
            build.write("test-classes/" + name + ".class", "");
        }
        build.changes.get(1).put("replaces", Digest.of("older".getBytes(UTF_8)));

        refresh(true);

        assertEquals(
                "[Edited.java]", Disk.filesBelow(build.root.resolve("test")).toString());
        assertEquals(
                "[Edited.class]",
                Disk.filesBelow(build.root.resolve("test-classes")).toString());
        assertLeft("Edited", "changed during the run");
    }

    /** Returns the file's entry in the change set. */
    private Map<String, Object> stage(String name, String text) {
        Map<String, Object> file = new HashMap<>(Map.of("testClass", name, "file", path(name), "action", "write"));
        for (String list : List.of("repaired", "removed", "toRemove", "changes", "left")) {
            file.put(list, List.of());
        }
        files.add(file);
        Map<String, Object> change = new HashMap<>(Map.of(
                "action", "rewrite",
                "testClass", name,
                "path", name + ".java",
                "file", build.write("test/" + name + ".java", "old"),
                "replaces", Digest.of("old".getBytes(UTF_8)),
                "staged", build.write("staged/" + name + ".java", text),
                "tests", List.of("works")));
        build.changes.add(change);
        return change;
    }

    /** The compiler rejects a file that says "broken", and the style check one that says "ugly". */
    private void refresh(boolean checksStyle) {
        Json.write(Refreshed.file(job.work()), Map.of("files", files));
        Json.write(job.work().changeSet(), Map.of("changes", build.changes));
        Verification.begin(job);
        Verification.compile(job, () -> offeredWith("broken"));
        if (checksStyle) {
            Verification.checkStyle(job, List.of(new Taste()));
        }
        Verification.test(job, build);
        Refresh.apply(job);
    }

    private Optional<String> offeredWith(String word) {
        Path sources = job.work().verifySources();
        return Disk.filesBelow(sources).stream()
                .filter(file -> text(sources.resolve(file)).contains(word))
                .map(file -> file + ":1: " + word)
                .findFirst();
    }

    private void assertLeft(String name, String reason) {
        String said = Refreshed.read(job.work()).files.stream()
                .filter(file -> file.testClass.equals(name))
                .flatMap(file -> file.left.stream().map(remark -> remark.text))
                .collect(Collectors.joining());
        assertEquals("old", text(path(name)), name);
        assertTrue(said.contains(reason), said);
    }

    private Path path(String name) {
        return build.root.resolve("test/" + name + ".java");
    }

    private static String text(Path file) {
        return new String(Disk.read(file), UTF_8);
    }

    private final class Taste implements StyleCheck {
        @Override
        public String name() {
            return "taste";
        }

        @Override
        public Optional<String> complaint() {
            return offeredWith("ugly");
        }

        @Override
        public boolean failsAlready() {
            return false;
        }
    }
}
