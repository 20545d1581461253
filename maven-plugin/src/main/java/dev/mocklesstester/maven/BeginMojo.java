package dev.mocklesstester.maven;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.report.ResultFile;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.SessionData;

/**
 * Withdraws a goal's last result. It is not for users: a goal never starts if the compiler fails, so {@code
 * META-INF/maven/lifecycle.xml} puts this before the compiler.
 */
@Mojo(name = "begin", threadSafe = true)
public final class BeginMojo extends AbstractMojo {
    @Parameter(defaultValue = "${session}", readonly = true, required = true)
    private MavenSession session;

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    private MavenProject project;

    /** The goal that follows the compiler. */
    @Parameter(required = true)
    private String nextGoal;

    @Override
    public void execute() throws MojoFailureException {
        Optional<ResultFile> result = ResultFile.ofGoal(nextGoal);
        try {
            // The first module acts for all, since a later one is never reached if this one fails.
            AtomicBoolean hasBegun = hasBegun();
            synchronized (hasBegun) {
                if (!hasBegun.getAndSet(true)) {
                    for (MavenProject module : session.getProjects()) {
                        WorkFolder work = BuildEnd.workFolder(module);
                        result.ifPresentOrElse(file -> file.delete(work), work::dropReport);
                    }
                }
                result.ifPresent(file -> {
                    file.begin(BuildEnd.workFolder(BuildEnd.started(session)));
                    if (!ModuleMojo.isAggregator(project)) {
                        file.begin(BuildEnd.workFolder(project));
                    }
                });
            }
        } catch (MocklessException e) {
            throw new MojoFailureException(BuildTool.MAVEN.spell(e.getMessage()), e.getCause());
        }
    }

    private AtomicBoolean hasBegun() {
        SessionData data = session.getRepositorySession().getData();
        String key = String.join(" ", BeginMojo.class.getName(), nextGoal);
        data.set(key, null, new AtomicBoolean());
        return (AtomicBoolean) data.get(key);
    }
}
