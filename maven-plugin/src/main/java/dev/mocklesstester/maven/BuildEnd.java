package dev.mocklesstester.maven;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.report.BuildReport;
import dev.mocklesstester.core.report.DiffReport;
import dev.mocklesstester.core.run.Check;
import dev.mocklesstester.core.run.Gaps;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.SessionData;

/** Reports on the whole build after the last module, so that a missed threshold does not stop later modules. */
final class BuildEnd {
    private static final Set<String> REPORTING_GOALS = Set.of("generate", "aggregate", "diff", "check", "gaps");

    private BuildEnd() {}

    /** @param hasWorked false if the module was skipped, and its work folder is therefore an earlier run's */
    static void arrive(
            MavenSession session, MavenProject module, MojoExecution execution, boolean hasWorked, Console console) {
        if (!REPORTING_GOALS.contains(execution.getGoal())) {
            return;
        }
        List<MavenProject> expected =
                session.getProjects().stream().filter(it -> runs(it, execution)).collect(Collectors.toList());
        Map<String, Boolean> arrived = arrivals(session, execution);
        List<WorkFolder> worked;
        synchronized (arrived) {
            arrived.put(module.getId(), hasWorked);
            if (!expected.stream().allMatch(it -> arrived.containsKey(it.getId()))) {
                return;
            }
            worked = session.getProjects().stream()
                    .filter(it -> arrived.getOrDefault(it.getId(), false))
                    .map(BuildEnd::workFolder)
                    .collect(Collectors.toList());
            arrived.clear();
        }
        MavenProject top = ModuleMojo.topOf(Objects.requireNonNullElse(
                session.getTopLevelProject(), session.getProjects().get(0)));
        List<WorkFolder> visited = expected.stream()
                .filter(it -> !ModuleMojo.isAggregator(it))
                .map(BuildEnd::workFolder)
                .collect(Collectors.toList());
        Path startedIn = started(session).getBasedir().toPath();
        if (execution.getGoal().equals("check")) {
            Check.finish(BuildTool.MAVEN, startedIn, workFolder(started(session)), visited, console);
        } else if (execution.getGoal().equals("gaps")) {
            Gaps.finish(BuildTool.MAVEN, startedIn, workFolder(started(session)), visited, console);
        } else if (execution.getGoal().equals("diff")) {
            MavenProject started = Objects.requireNonNullElse(session.getTopLevelProject(), top);
            DiffReport.finish(started.getBasedir().toPath(), workFolder(started), worked, console);
        } else {
            BuildReport.finish(top.getBasedir().toPath(), workFolder(top), worked, console);
        }
    }

    /** Returns the project whose POM Maven was started on, even if {@code -pl} leaves it out. */
    static MavenProject started(MavenSession session) {
        return Objects.requireNonNullElse(session.getAllProjects(), session.getProjects()).stream()
                .filter(MavenProject::isExecutionRoot)
                .findFirst()
                .orElse(session.getProjects().get(0));
    }

    /** Returns whether the goal runs in this module. A goal bound to a phase runs only where it is declared. */
    private static boolean runs(MavenProject module, MojoExecution execution) {
        if (execution.getSource() == MojoExecution.Source.CLI) {
            return true;
        }
        var plugin = module.getPlugin(execution.getPlugin().getKey());
        var declared = plugin == null ? null : plugin.getExecutionsAsMap().get(execution.getExecutionId());
        if (declared == null || !declared.getGoals().contains(execution.getGoal())) {
            return false;
        }
        String phase = declared.getPhase() != null
                ? declared.getPhase()
                : execution.getMojoDescriptor().getPhase();
        return Objects.equals(phase, execution.getLifecyclePhase());
    }

    /** Returns whether each finished module did work, by id. It has only JDK types, as class loaders may differ. */
    @SuppressWarnings("unchecked")
    private static Map<String, Boolean> arrivals(MavenSession session, MojoExecution execution) {
        SessionData data = session.getRepositorySession().getData();
        String key = String.join(
                " ",
                BuildEnd.class.getName(),
                execution.getGoal(),
                execution.getExecutionId(),
                execution.getLifecyclePhase());
        data.set(key, null, new HashMap<String, Boolean>());
        return (Map<String, Boolean>) data.get(key);
    }

    static WorkFolder workFolder(MavenProject module) {
        return new WorkFolder(
                module.getBasedir().toPath().resolve(Path.of(module.getBuild().getDirectory())));
    }
}
