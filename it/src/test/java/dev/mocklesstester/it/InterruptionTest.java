package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class InterruptionTest {
    private static final String[] OPTIONS = {"executionsPerClass=3000", "workers=1"};

    @TempDir
    private static Path temp;

    private static Map<String, String> uninterrupted;

    @BeforeAll
    static void runWithoutInterruption() throws IOException {
        Project project = example();
        project.generate(OPTIONS);
        uninterrupted = project.contents("src");
    }

    /** The signal goes to the whole process group, as that of Ctrl-C does. */
    @ParameterizedTest(name = "{0} at {1}")
    @CsvSource({"INT, [2/6]", "KILL, [2/6]", "KILL, Verifying"})
    void theNextRunGoesOnAndEndsWithTheSameTests(String signal, String moment) throws IOException {
        Project project = example().inOwnGroup();
        Map<String, String> sources = project.contents("src");
        Build build = project.start("generate", OPTIONS);
        build.awaitOutput(moment);

        project.shell("kill -" + signal + " -- -" + build.pid()).succeed();

        assertEquals(List.of(), build.fail().survivors());
        assertEquals(sources, project.contents("src"));
        String resumed = project.generate(OPTIONS).output();
        assertHas(resumed, "0 unchanged");
        assertLacks(resumed, "Money: ", "Order: ");
        assertEquals(uninterrupted, project.contents("src"));
    }

    /** The source tree, the work folder and the state are on one small disk, which fills once a class is done. */
    @Test
    void aFullDiskIsNamedAndLosesNothingThatWasFinished() throws IOException {
        Project project = example();
        Path disk = Files.createDirectory(temp.resolve("disk"));
        String generate = "mvn --batch-mode dev.mocklesstester:mocklesstester-maven-plugin:"
                + System.getProperty("plugin.version") + ":generate -Dmockless." + String.join(" -Dmockless.", OPTIONS);
        String script = "mount -t tmpfs -o size=64m none \"$DISK\"; cp -r . \"$DISK\"; home=$PWD; cd \"$DISK\"\n"
                + generate + " > \"$home/full.log\" & build=$!\n"
                + "until grep -qF '[2/6]' \"$home/full.log\"; do kill -0 $build; sleep 0.05; done\n"
                + "while kill -0 $build; do cat /dev/zero >> filler || sleep 0.01; done 2> /dev/null\n"
                + "if wait $build; then exit 1; fi\n"
                + "diff -r src \"$home/src\"; rm filler\n"
                + generate + "; cp -r src \"$home\"";

        Build resumed = project.with("DISK", disk.toString())
                .with("SCRIPT", script)
                .shell("unshare --map-root-user --mount bash -euc \"$SCRIPT\"")
                .succeed();

        assertHas(Files.readString(project.path("full.log")), "No space left on device", "free disk space");
        assertLacks(resumed.output().replaceAll(".* lines? \\[.*", ""), "Money: ", "Order: ");
        assertEquals(uninterrupted, project.contents("src"));
    }

    @ParameterizedTest
    @EnumSource
    void aSecondRunInTheModuleIsRefusedAndTheFirstIsUnharmed(Tool tool) throws IOException {
        Project project = example();
        project.write("wait", "");
        project.write(
                "src/test/java/WaitingTest.java",
                "class WaitingTest { @org.junit.jupiter.api.Test void waits() throws Exception {"
                        + " while (new java.io.File(\"wait\").exists()) { Thread.sleep(50); } } }");
        Build first = tool.start(project, OPTIONS);
        first.awaitOutput("Running the existing tests");

        assertHas(tool.start(project, OPTIONS).fail().output(), "Another run of MocklessTester is at work");

        Files.delete(project.path("wait"));
        assertHas(first.succeed().output(), " in 6 files");
        assertHas(tool.generate(project, OPTIONS).output(), "6 unchanged");
    }

    private static Project example() throws IOException {
        return Project.copy(Path.of("../example"), Files.createTempDirectory(temp, "example "));
    }
}
