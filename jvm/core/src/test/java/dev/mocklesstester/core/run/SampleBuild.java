package dev.mocklesstester.core.run;

import com.google.gson.JsonObject;
import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.RecordingConsole;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.options.Options;
import dev.mocklesstester.core.project.ProjectModel;
import dev.mocklesstester.core.verify.Baseline;
import dev.mocklesstester.core.verify.TestCompiler;
import dev.mocklesstester.core.verify.TestRunner;
import dev.mocklesstester.core.verify.Verification;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** A module on disk with files staged as the engine would, and a runner whose results a test scripts. */
public final class SampleBuild implements TestRunner {
    public static final String PASS = "";
    public static final String FAIL = "<failure message='boom'/>";
    public static final String ABSENT = "absent";
    public static final String CRASH = "crash";

    public final Path root;
    public final RecordingConsole console = new RecordingConsole();
    public final Map<String, String> options = new HashMap<>();
    public final Set<String> existing = new TreeSet<>();
    public final List<Map<String, Object>> classes = new ArrayList<>();
    public final List<Map<String, Object>> changes = new ArrayList<>();
    public final Map<String, Object> engineFields =
            new HashMap<>(Map.of("classes", classes, "guardLayers", List.of("agent", "landlock", "seccomp")));

    /** From a test class, and the generated classes in the same run, to its result. */
    public BiFunction<String, Set<String>, String> outcome = (testClass, generated) -> PASS;

    public int runs;

    public SampleBuild(Path root) {
        this.root = root;
    }

    public Job job() {
        ProjectModel project = new ProjectModel();
        project.name = "sample";
        project.baseDir = root;
        project.encoding = "UTF-8";
        project.javaHome = Path.of(System.getProperty("java.home"));
        project.release = Runtime.version().feature();
        project.testJvm.workingDir = root;
        project.sourceRoots = List.of(root.resolve("src"));
        project.testSourceRoots = List.of(root.resolve("test"));
        project.classDirs = List.of(root.resolve("classes"));
        project.testClassDirs = List.of(root.resolve("test-classes"));
        project.testRuntimeClasspath = List.of(root.resolve("test-classes"), root.resolve("classes"));
        return Job.create(
                BuildTool.MAVEN,
                project,
                Options.parse(options),
                root,
                new WorkFolder(root.resolve("target")),
                console);
    }

    public void addExistingTest(String name) {
        existing.add(name);
        write("test-classes/" + name + ".class", name);
    }

    /** Stages a test for a class in the default package, and returns its entry in the change set. */
    public Map<String, Object> stage(String name) {
        String file = name + "MocklessTest.java";
        Map<String, Object> change = new HashMap<>(Map.of(
                "action", "add",
                "testClass", name + "MocklessTest",
                "path", file,
                "file", root.resolve(options.getOrDefault("outputDir", "test")).resolve(file),
                "staged", write("target/mocklesstester/staged/" + file, "// tests " + name),
                "tests", List.of("works"),
                "exec", write("target/" + name + ".exec", "")));
        changes.add(change);
        classes.add(new HashMap<>(Map.of("class", name, "staged", Map.of("testClass", name + "MocklessTest"))));
        return change;
    }

    /** Writes what the engine would leave at the end of a search. */
    public void endSearch() {
        Json.write(job().work().generation(), engineFields);
        Json.write(job().work().changeSet(), Map.of("changes", changes));
    }

    /** Runs every step but the search. A staged file does not compile if it says "broken". */
    public void generate() {
        Job job = job();
        Baseline.measure(job, this);
        endSearch();
        Path sources = job.work().verifySources();
        Verification.begin(job);
        TestCompiler compiler = () -> Disk.filesBelow(sources).stream()
                .map(file -> new String(Disk.read(sources.resolve(file)), StandardCharsets.UTF_8))
                .filter(text -> text.contains("broken"))
                .findFirst();
        Verification.run(job, () -> {}, compiler, List.of(), this);
        Steps.apply(job);
    }

    /** Each class's skip code, or else its status. */
    public Map<String, String> results() {
        Map<String, String> results = new TreeMap<>();
        report().getAsJsonArray("classes").forEach(element -> {
            var entry = element.getAsJsonObject();
            var result = entry.get("skipped").isJsonNull()
                    ? entry.get("status")
                    : entry.getAsJsonObject("skipped").get("code");
            results.put(entry.get("class").getAsString(), result.getAsString());
        });
        return results;
    }

    public JsonObject report() {
        return Json.read(job().work().report(), JsonObject.class);
    }

    public Path write(String path, String text) {
        Disk.writeAtomically(root.resolve(path), text.getBytes(StandardCharsets.UTF_8));
        return root.resolve(path);
    }

    @Override
    public String selectionSettings() {
        return "";
    }

    @Override
    public Optional<String> runExisting(Path reports) {
        return runTogether(Set.of(), existing, reports);
    }

    @Override
    public Optional<String> runAgain(Set<String> classes, Path reports) {
        return runTogether(Set.of(), classes, reports);
    }

    @Override
    public Optional<String> runTogether(Set<String> generated, Set<String> neighbours, Path reports) {
        runs++;
        List<String> order = new ArrayList<>(generated);
        order.addAll(neighbours);
        for (String name : order) {
            String result = outcome.apply(name, generated);
            if (result.equals(CRASH)) {
                return Optional.of("The forked VM terminated");
            }
            if (!result.equals(ABSENT)) {
                write(
                        reports.resolve("TEST-" + name + ".xml").toString(),
                        "<testsuite><testcase classname='" + name + "' name='works()' time='0.1'>" + result
                                + "</testcase></testsuite>");
            }
        }
        return Optional.empty();
    }
}
