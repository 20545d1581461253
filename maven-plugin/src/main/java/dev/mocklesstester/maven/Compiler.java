package dev.mocklesstester.maven;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.run.WorkFolder;
import dev.mocklesstester.core.verify.TestCompiler;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.maven.plugin.AbstractMojoExecutionException;

/** The module's own {@code compiler:testCompile}, pointed at the staged files and a copy of the test classes. */
final class Compiler implements TestCompiler {
    private final ModuleBuild build;
    private final WorkFolder work;

    Compiler(ModuleBuild build, WorkFolder work) {
        this.build = build;
        this.work = work;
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
                .setList("compileSourceRoots", List.of(work.verifySources().toString()));
        try {
            build.execute(settings, clone -> clone.getBuild()
                    .setTestOutputDirectory(work.verifyClasses().toString()));
            return Optional.empty();
        } catch (AbstractMojoExecutionException e) {
            return Optional.of(Objects.requireNonNullElse(e.getLongMessage(), e.getMessage()));
        }
    }

    /** One folder holds both, as it will in the real build; a module is patched with only that one. */
    private void copyExistingTestClasses() {
        Path existing = Path.of(build.project().getBuild().getTestOutputDirectory());
        Path copy = Disk.emptyFolder(work.verifyClasses());
        Disk.filesBelow(existing).forEach(file -> Disk.copy(existing.resolve(file), copy.resolve(file)));
        // The compiler would take the class of a staged file's earlier version for an up-to-date one.
        for (Path source : Disk.filesBelow(work.verifySources())) {
            Disk.delete(copy.resolve(source.toString().replaceFirst("\\.java$", ".class")));
        }
    }
}
