package dev.mocklesstester.core.before;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.run.SampleBuild;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OldClasspathTest {
    @TempDir
    Path root;

    private SampleBuild build;
    private final MainClasspath main = new MainClasspath();
    private TestClasspath now;
    private List<Dependency> resolved;

    @BeforeEach
    void describeAModule() {
        build = new SampleBuild(root);
        main.outputs = List.of(folder("classes", "shop/Cart", "shop/Order"));
        Dependency money = dependency("money", 2, "money/Money", "money/Rate");
        Dependency log = dependency("log", 2, "log/Log");
        Dependency junit = dependency("junit", 5, "junit/Test");
        main.dependencies = List.of(money, log);
        List<Path> entries = List.of(root.resolve("tests"), main.outputs.get(0), money.file, junit.file, log.file);
        now = new TestClasspath(entries, main, List.of(money, junit, log));
    }

    @Test
    void aRevisionHasExactlyItsOwnDependenciesAndTodaysTestLibraries() {
        MainClasspath old = new MainClasspath();
        old.outputs = List.of(root.resolve("old"));
        old.dependencies = List.of(dependency("gone", 1), dependency("money", 1));

        assertEquals("tests old money-1 junit-5 gone-1", names(now.withRevision(old)));
    }

    @Test
    void aVersionThatOnlyTheTestsRaiseIsNoChange() {
        main.dependencies = List.of(dependency("money", 1));

        assertEquals("tests classes money-2 junit-5 log-2", names(now.withRevision(main)));
    }

    @Test
    void classesReplaceTheModuleOrTheDependencyThatHasThem() {
        folder("own", "shop/Cart");
        folder("bundled", "shop/Cart", "shop/Order", "money/Money", "money/Rate", "log/Log");
        folder("library", "money/Money");
        folder("stranger", "other/Thing");

        assertEquals("tests own money-2 junit-5 log-2", against("own"));
        assertEquals("tests bundled money-2 junit-5 log-2", against("bundled"));
        assertEquals("tests classes library junit-5 log-2", against("library"));
        assertEquals("skipped", against("stranger"));
    }

    @Test
    void aReleaseOfTheModuleBringsItsVersionsAndOneOfADependencyOnlyWhatIsMissing() {
        resolved = List.of(dependency("shop", 1, "shop/Cart"), dependency("money", 1), dependency("gone", 1));
        assertEquals("tests shop-1 money-1 junit-5 log-2 gone-1", against("acme:shop:1"));

        resolved = List.of(dependency("money", 1), dependency("log", 1), dependency("gone", 1));
        assertEquals("tests classes money-1 junit-5 log-2 gone-1", against("acme:money:1"));
    }

    @Test
    void aBadPathIsNamedWithItsFault() {
        build.write("text.jar", "no jar");
        build.write("sources/Cart.java", "");

        Map.of(
                        "absent.jar",
                        "no such file",
                        "text.jar",
                        "cannot be read as a jar",
                        "sources",
                        "holds no class",
                        "classes",
                        "as they are now")
                .forEach((path, fault) -> {
                    String message = assertThrows(MocklessException.class, () -> against(path))
                            .getMessage();
                    assertTrue(message.contains(path) && message.contains(fault), message);
                });
    }

    private String against(String text) {
        build.options.put("against", text);
        return Against.find(build.job(), now, coordinates -> resolved)
                .map(before -> names(before.classpath))
                .orElse("skipped");
    }

    private Dependency dependency(String artifact, int version, String... classes) {
        return new Dependency("acme:" + artifact, folder(artifact + "-" + version, classes));
    }

    private Path folder(String name, String... classes) {
        Stream.of(classes).forEach(it -> build.write(name + "/" + it + ".class", ""));
        return root.resolve(name);
    }

    private static String names(List<Path> classpath) {
        return classpath.stream().map(it -> it.getFileName().toString()).collect(Collectors.joining(" "));
    }
}
