package dev.mocklesstester.maven;

import org.apache.maven.plugin.MojoExecution;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * An execution whose mojo is given an object of ours, such as a log. Maven sets any field or setter that the configuration
 * names, whether it is a parameter or not. The class is public so that Maven's expressions can read it.
 */
public final class InjectedExecution extends MojoExecution {
    private final Object injected;

    InjectedExecution(MojoExecution execution, String field, Object injected) {
        super(execution.getMojoDescriptor(), execution.getExecutionId());
        this.injected = injected;
        Xpp3Dom setter = new Xpp3Dom(field);
        setter.setValue("${mojo.injected}");
        Xpp3Dom configuration = new Xpp3Dom(execution.getConfiguration());
        configuration.addChild(setter);
        setConfiguration(configuration);
    }

    public Object getInjected() {
        return injected;
    }
}
