package dev.mocklesstester.maven;

import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.PluginConfigurationException;
import org.apache.maven.plugin.PluginManagerException;
import org.apache.maven.plugin.PluginResolutionException;
import org.apache.maven.plugin.descriptor.MojoDescriptor;

/**
 * Runs Surefire without its console output. It has no setting that keeps it from printing the message of each test that
 * fails, and those tests run with the build's real variables and files.
 */
final class QuietSurefire {
    private static final String LOGGER = "consoleLogger";

    /** Marks the threads whose output is dropped, so that the other modules of a parallel build keep theirs. */
    private static final InheritableThreadLocal<Boolean> IS_QUIET = new InheritableThreadLocal<>();

    private QuietSurefire() {}

    static void execute(BuildPluginManager plugins, MavenSession session, MojoExecution execution)
            throws MojoFailureException, MojoExecutionException, PluginConfigurationException, PluginManagerException {
        Optional<Object> logger = silentLogger(plugins, session, execution.getMojoDescriptor());
        if (logger.isPresent()) {
            plugins.executeMojo(session, new InjectedExecution(execution, LOGGER, logger.get()));
            return;
        }
        // An old Surefire prints to the standard output itself.
        PrintStream console = System.out;
        System.setOut(new PrintStream(new UnlessQuiet(console), true));
        IS_QUIET.set(true);
        try {
            plugins.executeMojo(session, execution);
        } finally {
            IS_QUIET.remove();
            System.setOut(console);
        }
    }

    private static Object silent(Class<?> type) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (logger, method, arguments) -> {
            Class<?> result = method.getReturnType();
            if (result == boolean.class) {
                return false;
            }
            if (result == int.class) {
                return 0;
            }
            return result == String.class ? "silent" : null;
        });
    }

    /** Returns a value for the mojo's logger field, if it has one. That wraps a logger of Plexus or, from 3.6, of SLF4J. */
    private static Optional<Object> silentLogger(BuildPluginManager plugins, MavenSession session, MojoDescriptor mojo)
            throws PluginManagerException, MojoExecutionException {
        try {
            Class<?> type =
                    plugins.getPluginRealm(session, mojo.getPluginDescriptor()).loadClass(mojo.getImplementation());
            Optional<Field> logger = Stream.<Class<?>>iterate(type, it -> it != null, Class::getSuperclass)
                    .flatMap(it -> Stream.of(it.getDeclaredFields()))
                    .filter(field -> field.getName().equals(LOGGER))
                    .findFirst();
            if (logger.isEmpty()) {
                return Optional.empty();
            }
            Constructor<?> wrapper = logger.get().getType().getConstructors()[0];
            return Optional.of(wrapper.newInstance(silent(wrapper.getParameterTypes()[0])));
        } catch (PluginResolutionException | ReflectiveOperationException e) {
            throw new MojoExecutionException("Could not load " + mojo.getId() + ": " + e.getMessage(), e);
        }
    }

    private static final class UnlessQuiet extends OutputStream {
        private final PrintStream console;

        UnlessQuiet(PrintStream console) {
            this.console = console;
        }

        @Override
        public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            if (IS_QUIET.get() == null) {
                console.write(bytes, offset, length);
            }
        }
    }
}
