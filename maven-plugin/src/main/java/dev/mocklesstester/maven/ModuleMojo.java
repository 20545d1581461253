package dev.mocklesstester.maven;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.options.Options;
import dev.mocklesstester.core.project.ProjectModel;
import dev.mocklesstester.core.project.UnsuitableModule;
import dev.mocklesstester.core.report.ResultFile;
import dev.mocklesstester.core.verify.Verification;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.settings.crypto.SettingsDecrypter;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;

/** A goal that works on one compiled module. */
abstract class ModuleMojo extends OptionParameters {
    @Parameter(defaultValue = "${session}", readonly = true, required = true)
    private MavenSession session;

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    private MavenProject project;

    @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
    private MojoExecution execution;

    @Inject
    private LifecycleExecutor lifecycle;

    @Inject
    private BuildPluginManager plugins;

    @Inject
    private ToolchainManager toolchains;

    @Inject
    private RepositorySystem repositories;

    @Inject
    private SettingsDecrypter decrypter;

    abstract void run(Job job, ModuleBuild build);

    final RepositorySystem repositories() {
        return repositories;
    }

    /** Verifies the changes that a goal has staged, with the module's own plugins. */
    static void verify(Job job, ModuleBuild build, Surefire surefire) {
        StylePlugins style = new StylePlugins(build, job);
        Verification.run(job, style::formatStagedFiles, new Compiler(build, job), style.checks(), surefire);
    }

    /** Returns true for a goal that also works in a module with nothing but tests, or with only JUnit 3 tests. */
    boolean onlyReadsTests() {
        return false;
    }

    /** Lets a goal do last work in a module, after {@link #run} or after the module was skipped. */
    void leave(MavenSession session, MavenProject module, Supplier<ModuleBuild> build) {}

    @Override
    public final void execute() throws MojoFailureException {
        offerClassesToTheReactor();
        MavenConsole console = new MavenConsole(getLog(), session);
        AtomicBoolean hasWorked = new AtomicBoolean();
        Runnable visit = () -> hasWorked.set(visit(console));
        try {
            result().ifPresentOrElse(
                            result -> result.recording(
                                    BuildTool.MAVEN,
                                    visit,
                                    BuildEnd.workFolder(project),
                                    BuildEnd.workFolder(BuildEnd.started(session))),
                            visit);
            BuildEnd.arrive(session, project, execution, hasWorked.get(), console);
        } catch (MocklessException e) {
            throw new MojoFailureException(BuildTool.MAVEN.spell(e.getMessage()), e.getCause());
        }
    }

    /** Runs the goal in this module, and returns false if the module was skipped. */
    private boolean visit(MavenConsole console) {
        Options options = PomOptions.read(session, project, execution);
        Supplier<ModuleBuild> builds =
                () -> new ModuleBuild(session, project, lifecycle, plugins, options.find(Option.TEST_SUITE));
        boolean hasWorked = false;
        if (options.get(Option.SKIP)) {
            getLog().info(skipped("Skipped, as {option:skip} is set"));
        } else if (isAggregator(project) || (hasNoClasses() && !onlyReadsTests())) {
            getLog().info(skipped("Skipped, as " + project.getArtifactId() + " has no classes of its own"));
        } else {
            try {
                ModuleBuild build = builds.get();
                run(job(build, options, console), build);
                hasWorked = true;
            } catch (UnsuitableModule e) {
                e.skipOrFail(project.getArtifactId(), hasSiblings(), console.spelling(BuildTool.MAVEN));
                skipped("Skipped " + project.getArtifactId() + ". " + e.getMessage());
            }
        }
        leave(session, project, builds);
        return hasWorked;
    }

    /** Puts the reason in the goal's result file, if it has one, and returns it in Maven's syntax. */
    private String skipped(String reason) {
        String spelt = BuildTool.MAVEN.spell(reason);
        result().filter(result -> !isAggregator(project))
                .ifPresent(result -> result.skipped(BuildEnd.workFolder(project), spelt));
        return spelt;
    }

    private Optional<ResultFile> result() {
        return ResultFile.ofGoal(execution.getGoal());
    }

    /** Lets later modules use this one's class folders, as after {@code mvn test}. Maven compiled only a fork of it. */
    private void offerClassesToTheReactor() {
        project.addLifecyclePhase("compile");
        project.addLifecyclePhase("test-compile");
        // A plugin, or a plugin's dependency of another type than jar, is found only through the artifact's file.
        if (project.getArtifact().getFile() == null && !isAggregator(project)) {
            project.getArtifact()
                    .setFile(project.getExecutionProject().getArtifact().getFile());
        }
    }

    private Job job(ModuleBuild build, Options options, MavenConsole console) {
        ModelReader reader = new ModelReader(build, toolchains, repositories);
        ProjectModel model = onlyReadsTests() ? reader.readLayout() : reader.read();
        WorkFolder work = new WorkFolder(Path.of(project.getBuild().getDirectory()));
        Path buildRoot = topOf(project).getBasedir().toPath();
        Job job = Job.create(BuildTool.MAVEN, model, options, buildRoot, work, console);
        options.find(Option.SERVER_ID)
                .filter(id -> options.usesModel())
                .ifPresent(id -> job.useKey(ServerKey.read(id, session.getSettings(), decrypter)));
        return job;
    }

    private boolean hasSiblings() {
        return session.getProjects().stream()
                        .filter(module -> !isAggregator(module))
                        .count()
                > 1;
    }

    static boolean isAggregator(MavenProject module) {
        return module.getPackaging().equals("pom");
    }

    private boolean hasNoClasses() {
        return ClassFiles.in(List.of(Path.of(project.getBuild().getOutputDirectory())))
                .isEmpty();
    }

    /** Returns the outermost parent whose folder holds this module, which is the same wherever Maven is started. */
    static MavenProject topOf(MavenProject module) {
        MavenProject top = module;
        for (MavenProject parent = module.getParent(); parent != null; parent = parent.getParent()) {
            if (parent.getBasedir() != null
                    && top.getBasedir().toPath().startsWith(parent.getBasedir().toPath())) {
                top = parent;
            }
        }
        return top;
    }
}
