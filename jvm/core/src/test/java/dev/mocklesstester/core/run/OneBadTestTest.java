package dev.mocklesstester.core.run;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import dev.mocklesstester.core.engine.ChangeSet;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.verify.Baseline;
import dev.mocklesstester.core.verify.ResultsFile;
import dev.mocklesstester.core.verify.StyleCheck;
import dev.mocklesstester.core.verify.TestRunner;
import dev.mocklesstester.core.verify.Verdicts;
import dev.mocklesstester.core.verify.Verification;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** A file of four tests, the real javac and engine, and a runner and a style check that a test scripts. */
class OneBadTestTest {
    private static final String CLASS = "SignMocklessTest";
    private static final List<String> TESTS = List.of("negative", "positive", "small", "zero");
    private static final String SOURCE = String.join(
            "\n",
            "import org.junit.jupiter.api.Test;",
            "/* mocklesstester format 1. Edit or delete any test: later runs leave it that way. */",
            "class SignMocklessTest {",
            "    @Test void negative() { Sign.of(-1); }",
            "    @Test void positive() { int big = 9; Sign.of(big); }",
            "    @Test void small() { Sign.of(1); }",
            "    @Test void zero() { Sign.of(0); }",
            "}\n");

    private SampleBuild build;
    private Job job;
    private final List<StyleCheck> checks = new ArrayList<>();
    private Predicate<String> fails = test -> false;
    private Predicate<String> isFiltered = test -> false;
    private Predicate<String> disturbs = test -> false;

    @BeforeEach
    void stage(@TempDir Path root) throws Exception {
        build = new SampleBuild(root);
        Path sign = build.write(
                "src/Sign.java",
                "class Sign {\nstatic int of(int n) {\nif (n < 0)\nreturn -1;\nreturn n > 0 ? 1 : 0;\n}\n}\n");
        assertEquals(Optional.empty(), javac(root.resolve("classes"), List.of(sign)));
        build.addExistingTest("OldTest");
        build.stage("Sign").put("tests", TESTS);
        build.write("target/mocklesstester/staged/" + CLASS + ".java", SOURCE);
        Map<String, Object> staged = new HashMap<>(Map.of("testClass", CLASS, "cases", 6));
        build.classes.get(0).put("staged", staged);
        build.engineFields.putAll(Map.of("notes", List.of(), "indexMillis", 0));
        staged.put(
                "shares",
                List.of(share("negative", 3, 0, 1), share("positive", 1, 1), share("small", 1), share("zero", 1)));
        build.classes.get(0).put("mutationBefore", mutation(0));
        build.classes.get(0).put("mutation", mutation(2));

        job = build.job();
        List<Path> classpath = new ArrayList<>(List.of(root.resolve("classes")));
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.matches(".*(junit|opentest4j|apiguardian)[^/\\\\]*\\.jar"))
                .forEach(entry -> classpath.add(Path.of(entry)));
        Class<?> launcher = Class.forName("org.junit.platform.launcher.Launcher");
        job.project().runnerClasspath = List.of(Path.of(
                launcher.getProtectionDomain().getCodeSource().getLocation().toURI()));
        job.project().testCompileClasspath = classpath;
        job.project().testRuntimeClasspath = classpath;
    }

    @Test
    void theFiguresLeaveOutWhatADroppedTestCoveredAndKilled() {
        fails = "negative"::equals;

        checkOnlyLoses("negative");
        Steps.apply(job);

        JsonObject sign = build.report().getAsJsonArray("classes").get(0).getAsJsonObject();
        assertEquals("written", sign.get("status").getAsString(), sign::toString);
        assertEquals("3 3", sign.get("tests") + " " + sign.get("cases"));
        assertEquals(2, sign.get("dlc").getAsInt(), "of the three lines of its method");
        JsonObject mutation = sign.getAsJsonObject("mutation");
        assertEquals("1 true", mutation.get("killed") + " " + mutation.get("isLowerBound"));
        assertEquals(1, mutation.getAsJsonArray("survivors").size());
        assertTrue(sign.get("notes").toString().contains("Dropped the test negative: under the build's runner"));
    }

    @Test
    void aTestThatDoesNotCompileCostsOnlyItself() {
        build.write("target/mocklesstester/staged/" + CLASS + ".java", SOURCE.replace("of(0)", "gone(0)"));

        checkOnlyLoses("zero");
    }

    @Test
    void aTestThatTheRunnerLeavesOutIsMissedThoughAsManyOthersPass() {
        isFiltered = "small"::equals;

        checkOnlyLoses("small");
    }

    @Test
    void aTestThatBreaksAnExistingOneCostsOnlyItself() {
        disturbs = "small"::equals;

        checkOnlyLoses("small");
    }

    @Test
    void aRuleForFinalIsMetAndAnotherCostsOnlyTheTestThatBreaksIt() {
        checks.add(new Rule("FinalLocalVariable", "{ int big", false));
        checks.add(new Rule("NoZero", "of(0)", false));

        checkOnlyLoses("zero");
        assertTrue(staged().contains("{ final int big = 9;"), this::staged);
    }

    @Test
    void aCheckThatFailsAlreadyCostsNothing() {
        checks.add(new Rule("NoZero", "of(0)", true));

        verify();

        assertEquals(SOURCE, staged());
        assertEquals(Optional.empty(), objection());
        assertTrue(Verdicts.read(job.work()).notes.toString().contains("NoZero fails without the new tests too"));
    }

    @Test
    void aComplaintAboutTheClassWithholdsTheFile() {
        checks.add(new Rule("NoClass", "class ", false));

        verify();

        assertEquals(Optional.of("rejected-by-check"), objection());
    }

    @Test
    void aFileThatOnlyFailsACheckAfterItsRunIsWithheld() {
        fails = "zero"::equals;
        checks.add(new Rule("NoSmall", "of(1)", false) {
            @Override
            public Optional<String> complaint() {
                return staged().contains("zero") ? Optional.empty() : super.complaint();
            }
        });

        verify();

        assertEquals(Optional.of("rejected-by-check"), objection());
    }

    private void checkOnlyLoses(String test) {
        verify();

        assertEquals(Optional.empty(), objection(), build.console::text);
        List<String> rest = new ArrayList<>(TESTS);
        rest.remove(test);
        assertEquals(rest, ChangeSet.read(job.work()).changes.get(0).tests);
        assertEquals(Set.copyOf(rest), compiledTests());
        assertFalse(staged().contains(test), this::staged);
    }

    private void verify() {
        Baseline.measure(job, build);
        build.endSearch();
        Verification.begin(job);
        Path sources = job.work().verifySources();
        Verification.run(
                job,
                () -> {},
                () -> javac(
                        Disk.emptyFolder(job.work().verifyClasses()),
                        Disk.filesBelow(sources).stream().map(sources::resolve).collect(Collectors.toList())),
                checks,
                new Runner());
    }

    private Optional<String> objection() {
        return Verdicts.read(job.work())
                .objectionTo(ChangeSet.read(job.work()).changes.get(0))
                .map(skip -> skip.code.toString());
    }

    private String staged() {
        return new String(Disk.read(job.work().staged().resolve(CLASS + ".java")), StandardCharsets.UTF_8);
    }

    private Set<String> compiledTests() {
        ClassNode compiled = new ClassNode();
        new ClassReader(Disk.read(job.work().verifyClasses().resolve(CLASS + ".class"))).accept(compiled, 0);
        Set<String> names = new TreeSet<>();
        compiled.methods.forEach(method -> names.add(method.name));
        names.remove("<init>");
        return names;
    }

    private Optional<String> javac(Path output, List<Path> sources) {
        String classpath = build.root.resolve("classes") + File.pathSeparator + System.getProperty("java.class.path");
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", output.toString(), "-cp", classpath));
        sources.forEach(source -> arguments.add(source.toString()));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments.toArray(String[]::new));
        return status == 0 ? Optional.empty() : Optional.of(errors.toString(StandardCharsets.UTF_8));
    }

    private static Map<String, Object> mutation(int killed) {
        return Map.of("total", 2, "killed", killed, "isLowerBound", false, "survivors", List.of());
    }

    private static Map<String, Object> share(String test, int cases, Integer... mutants) {
        Map<String, Object> survivor = Map.of("class", "Sign", "method", "of", "line", 3, "change", "negated");
        List<Object> kills = new ArrayList<>();
        Stream.of(mutants).forEach(mutant -> kills.add(Map.of("mutant", mutant, "survivor", survivor)));
        return Map.of("test", test, "cases", cases, "kills", kills);
    }

    /** Rejects each line that holds some text. */
    private class Rule implements StyleCheck {
        private final String name;
        private final String text;
        private final boolean failsAlready;

        Rule(String name, String text, boolean failsAlready) {
            this.name = name;
            this.text = text;
            this.failsAlready = failsAlready;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public Optional<String> complaint() {
            Path file = job.offeredSources().resolve(CLASS + ".java");
            String[] lines = new String(Disk.read(file), StandardCharsets.UTF_8).split("\n");
            for (int i = 0; i < lines.length; i++) {
                if (lines[i].contains(text)) {
                    return Optional.of("[ERROR] " + file + ":[" + (i + 1) + ",5] (coding) " + name + ": No.");
                }
            }
            return Optional.empty();
        }

        @Override
        public boolean failsAlready() {
            return failsAlready;
        }
    }

    /** Reports on the methods that the compiled class has, and on one that a person wrote. */
    private final class Runner implements TestRunner {
        @Override
        public String selectionSettings() {
            return "";
        }

        @Override
        public Optional<String> runExisting(Path reports) {
            return build.runExisting(reports);
        }

        @Override
        public Optional<String> runTogether(Set<String> generated, Set<String> existing, Path reports) {
            Set<String> tests = generated.isEmpty() ? new TreeSet<>() : compiledTests();
            tests.removeIf(isFiltered);
            ResultsFile results = new ResultsFile();
            tests.forEach(test -> report(results, CLASS, test, fails.test(test)));
            report(results, CLASS, "handWritten", false);
            report(results, "OldTest", "works", tests.stream().anyMatch(disturbs));
            results.write(reports);
            return Optional.empty();
        }

        private void report(ResultsFile results, String className, String test, boolean hasFailed) {
            if (hasFailed) {
                results.failed(className, test, 0, new AssertionError());
            } else {
                results.passed(className, test, 0);
            }
        }
    }
}
