package dev.mocklesstester.maven;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.options.Manual;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Lists the goals and options. */
@Mojo(name = "help", requiresProject = false, aggregator = true, threadSafe = true)
public final class HelpMojo extends AbstractMojo {
    @Override
    public void execute() {
        Manual.help(BuildTool.MAVEN).lines().forEach(getLog()::info);
    }
}
