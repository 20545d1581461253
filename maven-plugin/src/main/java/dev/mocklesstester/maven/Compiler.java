package dev.mocklesstester.maven;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.verify.ExcludedPaths;
import dev.mocklesstester.core.verify.TestCompiler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.maven.plugin.AbstractMojoExecutionException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Runs the module's own {@code compiler:testCompile} on the staged files, against a copy of the test classes. */
final class Compiler implements TestCompiler {
    private final ModuleBuild build;
    private final Job job;
    private final WorkFolder work;

    Compiler(ModuleBuild build, Job job) {
        this.build = build;
        this.job = job;
        this.work = job.work();
    }

    @Override
    public Optional<String> compile() {
        copyExistingTestClasses();
        MojoSettings settings = build.testCompile()
                .remove("skip")
                .set("failOnError", true)
                .set("useIncrementalCompilation", false)
                .set("outputDirectory", work.verifyClasses())
                .set("generatedTestSourcesDirectory", work.verify().resolve("generated-sources"))
                .setList("compileSourceRoots", sourceRoots());
        fitExcludedPaths(settings.tree());
        // Record the log, since the exception leaves out the warnings that -Werror makes fatal.
        RecordingLog log = new RecordingLog();
        settings.logTo(log.asLog());
        try {
            build.execute(settings, clone -> clone.getBuild()
                    .setTestOutputDirectory(work.verifyClasses().toString()));
            return Optional.empty();
        } catch (AbstractMojoExecutionException e) {
            return Optional.of(Objects.requireNonNullElse(e.getLongMessage(), e.getMessage()) + "\n" + log.text());
        }
    }

    /**
     * Returns the source roots to compile: the staged files, and any {@code module-info.java} of the tests. Without
     * that file among the sources, a test could use a module that it does not require.
     */
    private List<String> sourceRoots() {
        List<String> roots = new ArrayList<>(List.of(job.offeredSources().toString()));
        for (String root : build.project().getTestCompileSourceRoots()) {
            Path descriptor = Path.of(root, "module-info.java");
            if (Files.isRegularFile(descriptor)) {
                Path folder = Disk.emptyFolder(work.verify().resolve("module-descriptor"));
                Disk.copy(descriptor, folder.resolve(descriptor.getFileName()));
                Disk.delete(work.verifyClasses().resolve("module-info.class"));
                roots.add(folder.toString());
            }
        }
        return roots;
    }

    private void fitExcludedPaths(Xpp3Dom setting) {
        if (setting.getValue() != null) {
            setting.setValue(ExcludedPaths.fitted(job, setting.getValue()));
        }
        List.of(setting.getChildren()).forEach(this::fitExcludedPaths);
    }

    /** Copies the existing test classes to where the new ones go, as a Java module is patched with one folder. */
    private void copyExistingTestClasses() {
        Path existing = Path.of(build.project().getBuild().getTestOutputDirectory());
        Path copy = Disk.emptyFolder(work.verifyClasses());
        Disk.filesBelow(existing).forEach(file -> Disk.copy(existing.resolve(file), copy.resolve(file)));
        // Delete the old class of each staged file, or the compiler would take it as up to date.
        for (Path source : Disk.filesBelow(job.offeredSources())) {
            Disk.delete(copy.resolve(source.toString().replaceFirst("\\.java$", ".class")));
        }
    }
}
