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
        List.of(baseline(), generation(), staged(), report(), modelCalls(), findings())
                .forEach(Disk::delete);
        clearVerification();
    }

    /** Removes the files that an earlier run's verification read and wrote. */
    public void clearVerification() {
        List.of(changeSet(), verify(), baselineResults(), deadline()).forEach(Disk::delete);
    }

    public Path root() {
        return root;
    }

    Path job() {
        return root.resolve("job.json");
    }

    /** Whether a goal's first step has saved a {@link Job}. It saves none for a module that is skipped. */
    public boolean hasJob() {
        return Files.exists(job());
    }

    public void dropJob() {
        Disk.delete(job());
    }

    /** A goal's own copy of its job, which outlasts another goal's first step in the same build. */
    public Path jobOf(String goal) {
        return root.resolve(goal + "-job.json");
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

    public Path baselineResults() {
        return baseline().resolve("results.json");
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

    public Path changeSet() {
        return root.resolve("change-set.json");
    }

    public boolean hasChangeSet() {
        return Files.exists(changeSet());
    }

    public Path generation() {
        return root.resolve("generation.json");
    }

    /** The folder for each prompt to the model, and each reply. */
    public Path modelCalls() {
        return root.resolve("llm");
    }

    Path modelUsage() {
        return modelCalls().resolve("usage.json");
    }

    public Path findings() {
        return root.resolve("findings");
    }

    /** The results of {@code diff}. */
    public Path diff() {
        return root.resolve("diff");
    }

    /** What {@code diff} keeps of the old revisions that it has built. Only the build's top project has any. */
    public Path oldRevisions() {
        return root.resolve("old-revisions");
    }

    /** What the old side of this module needs while {@code diff} runs. */
    public Path oldSide() {
        return root.resolve("old-side");
    }

    public Path staged() {
        return root.resolve("staged");
    }

    public Path verify() {
        return root.resolve("verify");
    }

    /** Holds copies of the staged files for the build's tools, laid out like the module so that path patterns match. */
    public Path verifySources() {
        return verify().resolve("sources");
    }

    /** Returns the folder below {@link #verifySources} that stands in for one of the module's source roots. */
    public Path offeredSources(Path moduleDir, Path sourceRoot) {
        boolean isInside = sourceRoot.startsWith(moduleDir);
        return verifySources().resolve(isInside ? moduleDir.relativize(sourceRoot) : Path.of("src/test/java"));
    }

    public Path verifyClasses() {
        return verify().resolve("test-classes");
    }

    public Path report() {
        return root.resolve("report.json");
    }

    /** Removes the last report of {@code generate}, for a run that may stop before its first step. */
    public void dropReport() {
        Disk.delete(report());
    }

    public Path testProfile() {
        return root.resolve("test-profile.json");
    }

    /** The file in which the engine leaves the report's {@code testProfile}. */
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
