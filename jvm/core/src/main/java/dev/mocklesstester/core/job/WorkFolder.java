package dev.mocklesstester.core.job;

import dev.mocklesstester.core.io.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The layout of {@code target/mocklesstester}. The steps of a run share nothing but these files. */
public final class WorkFolder {
    private final Path root;

    public WorkFolder(Path buildDir) {
        this.root = buildDir.resolve("mocklesstester");
    }

    /** Removes an earlier run's results, so that a run that fails cannot be mistaken for it. */
    public void clear() {
        List.of(baseline(), generation(), staged(), verify(), report(), modelCalls(), findings(), deadline())
                .forEach(Disk::delete);
    }

    public Path root() {
        return root;
    }

    Path job() {
        return root.resolve("job.json");
    }

    /** Whether the first step left work for the others. */
    public boolean hasJob() {
        return Files.exists(job());
    }

    public void dropJob() {
        Disk.delete(job());
    }

    public Path tools() {
        return root.resolve("tools");
    }

    public Path jacocoAgent() {
        return tools().resolve("jacocoagent.jar");
    }

    public Path baseline() {
        return root.resolve("baseline");
    }

    public Path baselineExec() {
        return baseline().resolve("jacoco.exec");
    }

    Path deadline() {
        return root.resolve("deadline.json");
    }

    public Path preflight() {
        return root.resolve("preflight.json");
    }

    public Path generation() {
        return root.resolve("generation.json");
    }

    /** Each prompt and reply. */
    public Path modelCalls() {
        return root.resolve("llm");
    }

    Path modelUsage() {
        return modelCalls().resolve("usage.json");
    }

    public Path findings() {
        return root.resolve("findings");
    }

    public Path staged() {
        return root.resolve("staged");
    }

    public Path verify() {
        return root.resolve("verify");
    }

    /** The staged files that the build is to see. It is laid out like the module, for the sake of path patterns. */
    public Path verifySources() {
        return verify().resolve("sources");
    }

    /** What stands for one of a module's source roots, below {@link #verifySources}. */
    public Path offeredSources(Path moduleDir, Path sourceRoot) {
        boolean isInside = sourceRoot.startsWith(moduleDir);
        return verifySources().resolve(isInside ? moduleDir.relativize(sourceRoot) : Path.of("src/test/java"));
    }

    public Path verifyClasses() {
        return verify().resolve("test-classes");
    }

    /** They are copies of the build's, with any resource that git ignores, and CI may upload this folder. */
    public void discardVerifyClasses() {
        Disk.delete(verifyClasses());
    }

    public Path report() {
        return root.resolve("report.json");
    }

    public Path testProfile() {
        return root.resolve("test-profile.json");
    }

    /** What the engine hands over for the report's {@code testProfile}. */
    public Path testComparison() {
        return root.resolve("test-comparison.json");
    }

    public Path jacocoXml() {
        return root.resolve("jacoco.xml");
    }

    public Path jacocoHtml() {
        return root.resolve("jacoco");
    }
}
