package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DiffTest {
    private static final String FEE = "src/main/java/scales/Fee.java";
    private static final String COMMIT =
            "git add .; git -c user.name=A -c user.email=a@example.invalid commit --quiet -m Change\n";
    private static final String STATE =
            "git --no-optional-locks status --porcelain; git diff --cached; git stash list; git worktree list; cksum .git/index";

    @TempDir
    private Path temp;

    @ParameterizedTest
    @EnumSource
    void anUncommittedChangeIsShownAndTheTreeAndIndexAreUntouched(Tool tool) throws IOException {
        Project project = committed(withFee("490"));
        project.write("staged.txt", "");
        project.shell("git add staged.txt").succeed();
        project.replace(FEE, "490", "590");
        String state = project.shell(STATE).succeed().output();

        String output = diff(tool, project, "since=main").succeed().output();

        assertHas(output, "from main (", FEE + ":4", "mocklesstester/diff/index.html");
        assertDiffers(tool, project, ".", "490", "590");
        assertHas(summary(tool, project), "// was: 490", "// now: 590");
        assertEquals(state, project.shell(STATE).succeed().output());
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void aBranchIsComparedWithWhereItPartedAndItsTestsCanBeAccepted(Tool tool) throws IOException {
        Project project = committed(withFee("490"));
        assertHas(
                diff(tool, project, "since=main", "failOnDifferences=true")
                        .succeed()
                        .output(),
                "is the same as in");
        project.shell("git checkout --quiet -b work").succeed();
        project.replace(FEE, "490", "590");
        project.shell(COMMIT).succeed();

        Build dryRun =
                diff(tool, project, "since=main", "accept=true", "dryRun=true").succeed();
        assertHas(dryRun.output(), "Dry run: would add", "git apply");
        assertLacks(dryRun.output(), "Building main");
        assertEquals(Map.of(), project.contents("src/test"));
        assertHas(diff(tool, project, "since=main", "accept=true").succeed().output(), "Added ");

        tool.assertGreen(project);
        project.replace(FEE, "590", "490");
        (tool == Tool.MAVEN ? project.maven(List.of("test")) : project.warmGradle(List.of("test"))).fail();
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void siblingsAreOldTooAndTheBuildFailsOnlyAfterItsLastModule(Tool tool) throws IOException {
        Project project = Project.copy("reactor", temp);
        String invoice = "model/src/main/java/model/Invoice.java";
        project.replace(invoice, "public int getCents", "public static int fee() { return 490; }\npublic int getCents");
        project.write("billing/src/main/java/billing/Fee.java", fee("billing", "model.Invoice.fee()"));
        project.shell("mv web ..").succeed();
        project.replace("pom.xml", "<module>web</module>", "<!-- web -->");
        project.replace("settings.gradle.kts", ", \"web\")", ") // web");
        committed(project).shell("mv ../web .").succeed();
        project.replace("pom.xml", "<!-- web -->", "<module>web</module>");
        project.replace("settings.gradle.kts", ") // web", ", \"web\")");
        project.replace(invoice, "490", "590");

        String parallel = tool == Tool.MAVEN ? "-T2" : "--parallel";
        String output = diff(tool, project, "since=HEAD", "failOnDifferences=true", parallel)
                .fail()
                .output();

        assertHas(output, "Skipped, as web had no classes at HEAD", "mockless.failOnDifferences is set");
        assertEquals(2, output.split("Building HEAD").length, output);
        assertDiffers(tool, project, "model", "490", "590");
        assertDiffers(tool, project, "billing", "490", "590");
        assertHas(summary(tool, project), "### `model`", "### `billing`");
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void aJarOrAReleaseOfTheModuleIsTheOldSide(Tool tool) throws IOException {
        Project project = withFee("590");
        publish(project, "frameworks", "0.9", "scales", "490");
        useLocalRepository(project, "");
        project.write(
                "build.gradle",
                Files.readString(project.path("build.gradle")) + "group = 'diffsample'\nversion = '1'\n");

        for (String old :
                List.of("repository/diffsample/frameworks/0.9/frameworks-0.9.jar", "diffsample:frameworks:0.9")) {
            assertHas(diff(tool, project, "against=" + old).succeed().output(), old + ".");
            assertDiffers(tool, project, ".", "490", "590");
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void anUpgradeOfADependencyShowsThoughTheCodeIsTheSame(Tool tool) throws IOException {
        Project project = withFee("new rates.Fee().shipping(items)");
        publish(project, "rates", "1.0", "rates", "490");
        publish(project, "rates", "2.0", "rates", "590");
        useLocalRepository(project, "rates");
        committed(project);
        project.replace("pom.xml", ">1.0<", ">2.0<");
        project.replace("build.gradle", ":1.0", ":2.0");

        for (String old : List.of(
                "since=HEAD",
                "against=diffsample:rates:1.0",
                "against=repository/diffsample/rates/1.0/rates-1.0.jar")) {
            diff(tool, project, old).succeed();
            assertDiffers(tool, project, ".", "490", "590");
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void movedSourcesAndFilteredResourcesAreNoChangeAndLeakNothing(Tool tool) throws IOException {
        Project project = withFee("490").with("SHOP_KEY", "made-up-key-4711");
        project.write("src/main/resources/shop.properties", "key=${env.SHOP_KEY}\n");
        project.shell("mv src/main/java old").succeed();
        project.replace(
                "pom.xml",
                "</project>",
                "<build><sourceDirectory>old</sourceDirectory><resources><resource>"
                        + "<directory>src/main/resources</directory><filtering>true</filtering></resource></resources></build></project>");
        project.write(
                "build.gradle",
                "apply from: '../sample.gradle'\nsourceSets.main.java.srcDirs = ['old']\n"
                        + "processResources { expand(env: [SHOP_KEY: System.getenv('SHOP_KEY')]) }\n");
        committed(project).shell("mv old src/main/java").succeed();
        project.replace("pom.xml", ">old<", ">src/main/java<");
        project.replace("build.gradle", "'old'", "'src/main/java'");

        assertHas(diff(tool, project, "since=HEAD").succeed().output(), "The compiled code is the same");

        try (Stream<Path> files = Files.walk(tool.workDir(project, "."))) {
            files.filter(Files::isRegularFile)
                    .forEach(file -> assertFalse(Text.readable(file).contains("made-up-key"), file::toString));
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void badInputIsNamedWithANextStep(Tool tool) throws IOException {
        Project project = committed(withFee("unknown"));
        project.replace(FEE, "unknown", "590");

        assertHas(diff(tool, project).fail().output(), "diff needs an old side", "mockless.since=REVISION");
        assertHas(diff(tool, project, "since=mian").fail().output(), "is 'mian', but git cannot compare");
        assertHas(diff(tool, project, "since=main").fail().output(), "does not compile:", "Fee.java:", "build.log");
        assertHas(diff(tool, project, "against=pom.xml").fail().output(), "cannot be read as a jar");
        assertHas(
                diff(tool, project, "against=diffsample:absent:1", "--offline")
                        .fail()
                        .output(),
                "which the build's repositories do not give");
    }

    private static Build diff(Tool tool, Project project, String... options) throws IOException {
        List<String> all = new ArrayList<>(List.of(options));
        all.add("executionsPerClass=300");
        if (tool == Tool.GRADLE) {
            all.add("--configuration-cache");
        }
        return tool.diff(project, all.toArray(String[]::new));
    }

    private Project withFee(String expression) throws IOException {
        Project project = Project.copy("frameworks", temp);
        project.write(FEE, fee("scales", expression));
        return project;
    }

    private static String fee(String inPackage, String expression) {
        return "package " + inPackage + ";\npublic class Fee {\n    public int shipping(int items) {\n"
                + "        return items > 3 ? 0 : " + expression + ";\n    }\n}\n";
    }

    private static Project committed(Project project) throws IOException {
        project.write(".gitignore", "target/\nbuild/\n.gradle/\n");
        project.shell("git init --quiet --initial-branch=main\n" + COMMIT).succeed();
        return project;
    }

    /** Maven keeps what it has fetched, so a version must have the same classes in every test. */
    private void publish(Project project, String artifact, String version, String inPackage, String fee)
            throws IOException {
        String file = "repository/diffsample/" + artifact + "/" + version + "/" + artifact + "-" + version;
        String name = inPackage + "/Fee";
        Jars.write(project.path(file + ".jar"), Map.of(name + ".class", Jars.compile(name, fee(inPackage, fee), temp)));
        project.write(
                file + ".pom",
                "<project><modelVersion>4.0.0</modelVersion>" + coordinates(artifact, version) + "</project>");
    }

    /** @param dependency an artifact to depend on, or none if it is empty */
    private static void useLocalRepository(Project project, String dependency) throws IOException {
        String xml =
                "<repositories><repository><id>made</id><url>${project.baseUri}repository</url></repository></repositories>";
        String script = "apply from: '../sample.gradle'\nrepositories { exclusiveContent {\n"
                + "  forRepository { maven { url = uri('repository') } }\n  filter { includeGroup 'diffsample' }\n} }\n";
        if (!dependency.isEmpty()) {
            xml += "<dependencies><dependency>" + coordinates(dependency, "1.0") + "</dependency></dependencies>";
            script += "dependencies { implementation 'diffsample:" + dependency + ":1.0' }\n";
        }
        project.replace("pom.xml", "</project>", xml + "</project>");
        project.write("build.gradle", script);
    }

    private static String coordinates(String artifact, String version) {
        return "<groupId>diffsample</groupId><artifactId>" + artifact + "</artifactId><version>" + version
                + "</version>";
    }

    private static String summary(Tool tool, Project project) throws IOException {
        return Files.readString(tool.workDir(project, ".").resolve("diff/summary.md"));
    }

    private static void assertDiffers(Tool tool, Project project, String module, String was, String now)
            throws IOException {
        Path work = tool.workDir(project, module);
        String result = Files.readString(work.resolve("diff/result.json"));
        JsonArray differences = new Gson().fromJson(result, JsonObject.class).getAsJsonArray("differences");
        assertFalse(differences.isEmpty(), result);
        JsonObject first = differences.get(0).getAsJsonObject();
        assertEquals(
                List.of(was, now),
                List.of(first.get("was").getAsString(), first.get("now").getAsString()),
                result);
        assertTrue(Files.isRegularFile(work.resolve(first.get("test").getAsString())), result);
    }
}
