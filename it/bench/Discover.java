import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Lists the test methods that JUnit finds in a folder of classes, and runs none: {@code Discover FOLDER OUT}. */
public final class Discover {
    private Discover() {}

    public static void main(String[] arguments) throws IOException {
        TestPlan plan = LauncherFactory.create()
                .discover(LauncherDiscoveryRequestBuilder.request()
                        .selectors(DiscoverySelectors.selectClasspathRoots(Set.of(Path.of(arguments[0]))))
                        .build());
        // A set, since JUnit 4 lists a method once for each of its parameters.
        Set<String> methods = new TreeSet<>();
        for (TestIdentifier engine : plan.getRoots()) {
            for (TestIdentifier found : plan.getDescendants(engine)) {
                found.getSource()
                        .filter(MethodSource.class::isInstance)
                        .map(MethodSource.class::cast)
                        .ifPresent(method -> methods.add(method.getClassName() + "#" + method.getMethodName() + "("
                                + method.getMethodParameterTypes() + ")"));
            }
        }
        Files.write(Path.of(arguments[1]), methods);
    }
}
