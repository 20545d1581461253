package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The installed plugins and their native library, and what is checked before a run starts. */
@Tag("slow")
class InstallationTest {
    private static final String BUDGET = "executionsPerClass=300";
    private static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

    @TempDir
    private Path temp;

    @Test
    void neitherPluginNeedsTheCheckoutThatItWasBuiltIn() throws IOException {
        Project maven = Project.copy("reactor", temp).withHidden(CHECKOUT);
        maven.generate(BUDGET, "-pl=model");
        Tool.MAVEN.report(maven, "model").of("model.Invoice").assertCovered();

        // The tools that the tests fetch are in the checkout too.
        Project gradle = Project.copy("reactor", temp).withHidden(CHECKOUT.resolve("target"));
        gradle.gradle(
                ":model:mocklessGenerate",
                "-Pmockless." + BUDGET,
                "-Dplugin.version=" + System.getProperty("plugin.version"));
        assertEquals(maven.contents("model/src"), gradle.contents("model/src"));
    }

    @Test
    void theLibraryLoadsWhenTheTemporaryFolderForbidsExecution() throws IOException {
        Path folder = Files.createDirectory(temp.resolve("noexec"));
        Project project = Project.copy("tested", temp).withEmptyMount(folder, "noexec");
        project.with("MAVEN_OPTS", "-Djava.io.tmpdir=" + folder);

        project.generate();

        assertEquals("already-covered", project.report().of("done.Ages").text("skipped.code"));
    }

    @Test
    void aDaemonLoadsThePluginAgainWhenABuildsClasspathChanges() throws IOException {
        Project project = Project.copy("reactor", temp);
        project.replace(
                "settings.gradle.kts",
                "include(",
                "// Now it is in the settings' own class loader.\n"
                        + "plugins { id(\"dev.mocklesstester\") apply false }\ninclude(");
        Project other = Project.copy("frameworks", temp);

        String first = project.warmGradle(List.of(":model:mocklessInspect", "--classes=Invoice"))
                .succeed()
                .output();
        Tool.GRADLE.generate(other, BUDGET, "dryRun=true");

        assertHas(first, "model.Invoice");
        assertEquals("staged", Tool.GRADLE.report(other).of("scales.Scale").text("status"));
    }

    @Test
    void anUnknownPlatformIsNamedWithHowToBuildForIt() throws IOException {
        Project project = Project.copy("tested", temp).with("MAVEN_OPTS", "-Dos.arch=sparcv9");

        assertHas(project.start("generate").fail().output(), "sparcv9-unknown-linux-gnu", "cargo build");
    }

    @Test
    void aModelThatCannotBeReachedStopsTheRunBeforeAnyTest() throws IOException {
        int closed;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = socket.getLocalPort();
        }

        String output = Project.copy("tested", temp)
                .start(
                        "generate",
                        "engine=llm",
                        "llm.provider=ollama",
                        "llm.model=m",
                        "llm.url=http://127.0.0.1:" + closed)
                .fail()
                .output();

        assertHas(output, "Could not connect to 127.0.0.1:" + closed, "-Dmockless.llm.url");
        assertLacks(output, "Running the existing tests");
    }
}
