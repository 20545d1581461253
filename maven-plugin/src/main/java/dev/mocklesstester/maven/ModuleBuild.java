package dev.mocklesstester.maven;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.project.UnsuitableModule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.AbstractMojoExecutionException;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginConfigurationException;
import org.apache.maven.plugin.PluginManagerException;
import org.apache.maven.project.MavenProject;

/** A compiled module, and the compiler and Surefire executions that {@code mvn test} would run on it. */
final class ModuleBuild {
    private final MavenSession session;
    private final LifecycleExecutor lifecycle;
    private final Optional<String> suite;
    private final BuildPluginManager plugins;
    private final List<MojoExecution> plan;

    ModuleBuild(
            MavenSession original,
            MavenProject project,
            LifecycleExecutor lifecycle,
            BuildPluginManager plugins,
            Optional<String> suite) {
        this.lifecycle = lifecycle;
        this.suite = suite;
        this.session = original.clone();
        this.plugins = plugins;
        session.setCurrentProject(asCompiled(project));
        try {
            plan = lifecycle.calculateExecutionPlan(session, "test").getMojoExecutions();
        } catch (Exception e) { // It declares nine kinds, with no common parent.
            throw new MocklessException(
                    "Could not work out what 'mvn test' runs: " + e.getMessage() + "\nMake 'mvn test' work first.", e);
        }
    }

    MavenSession session() {
        return session;
    }

    MavenProject project() {
        return session.getCurrentProject();
    }

    MojoSettings testCompile() {
        return find("maven-compiler-plugin", "testCompile");
    }

    MojoSettings surefire() {
        if (suite.isEmpty()) {
            return find("maven-surefire-plugin", "test");
        }
        Plugin surefire = find("maven-surefire-plugin", "test").plugin();
        Set<String> ids = new TreeSet<>(surefire.getExecutionsAsMap().keySet());
        if (!ids.contains(suite.get())) {
            throw new MocklessException("{option:testSuite} is '" + suite.get() + "', but Surefire has no such"
                    + " execution in " + project().getArtifactId() + ". Choose one of " + String.join(", ", ids) + ".");
        }
        return goal(surefire, "test@" + suite.get());
    }

    /** @param goal a name, with {@code @} and the id of an execution if it is to have that one's settings */
    MojoSettings goal(Plugin plugin, String goal) {
        String task = plugin.getKey() + ":" + goal;
        try {
            return new MojoSettings(
                    session,
                    lifecycle
                            .calculateExecutionPlan(session, task)
                            .getMojoExecutions()
                            .get(0));
        } catch (Exception e) { // As above.
            throw new MocklessException(
                    "Could not set up " + task + ": " + e.getMessage() + "\nMake it work first.", e);
        }
    }

    /** Runs a mojo on a clone of the project, so that what it or {@code adjust} changes is seen by nothing else. */
    void execute(MojoSettings settings, Consumer<MavenProject> adjust) throws AbstractMojoExecutionException {
        execute(settings, adjust, BuildPluginManager::executeMojo);
    }

    void execute(MojoSettings settings, Consumer<MavenProject> adjust, Launcher launcher)
            throws AbstractMojoExecutionException {
        MavenProject clone = project().clone();
        adjust.accept(clone);
        MavenSession own = session.clone();
        own.setCurrentProject(clone);
        try {
            launcher.execute(plugins, own, settings.toExecution());
        } catch (PluginConfigurationException | PluginManagerException e) {
            throw new MocklessException(
                    "Could not run " + settings.plugin().getId() + ": " + e.getMessage()
                            + "\nMake 'mvn test' work first.",
                    e);
        }
    }

    /** Returns the project with its resolved dependencies, and the source roots and properties that compiling added. */
    private static MavenProject asCompiled(MavenProject project) {
        MavenProject fork = project.getExecutionProject();
        MavenProject compiled = project.clone();
        fork.getCompileSourceRoots().forEach(compiled::addCompileSourceRoot);
        fork.getTestCompileSourceRoots().forEach(compiled::addTestCompileSourceRoot);
        compiled.getProperties().putAll(fork.getProperties());
        return compiled;
    }

    /** Returns the Surefire executions that run tests in this build, which are none if its tests are switched off. */
    List<MojoSettings> runningSurefires() {
        if (suite.isPresent()) {
            return isSkipped(surefire()) ? List.of() : List.of(surefire());
        }
        List<MojoSettings> running = all("maven-surefire-plugin", "test");
        running.removeIf(ModuleBuild::isSkipped);
        return running;
    }

    private static boolean isSkipped(MojoSettings settings) {
        return settings.flag("skip") || settings.flag("skipTests") || settings.flag("skipExec");
    }

    private List<MojoSettings> all(String plugin, String goal) {
        List<MojoSettings> found = new ArrayList<>();
        for (MojoExecution execution : plan) {
            if (execution.getArtifactId().equals(plugin) && execution.getGoal().equals(goal)) {
                found.add(new MojoSettings(session, execution));
            }
        }
        return found;
    }

    /** Returns the settings of the goal's first execution that is not turned off, or else of its first. */
    private MojoSettings find(String plugin, String goal) {
        return all(plugin, goal).stream()
                .min(Comparator.comparing(ModuleBuild::isSkipped))
                .orElseThrow(() -> new UnsuitableModule(project().getArtifactId() + " does not run " + plugin + ":"
                        + goal + ", which generated tests are verified with. Enable it, or leave the module out with"
                        + " the property mockless.skip."));
    }

    interface Launcher {
        void execute(BuildPluginManager plugins, MavenSession session, MojoExecution execution)
                throws AbstractMojoExecutionException, PluginConfigurationException, PluginManagerException;
    }
}
