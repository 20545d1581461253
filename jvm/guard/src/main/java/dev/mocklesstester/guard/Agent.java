package dev.mocklesstester.guard;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Puts the guard in place before {@code main}. If that fails, the JVM does not start. */
public final class Agent {
    private static boolean installed;

    private Agent() {}

    public static void premain(String ignored, Instrumentation instrumentation)
            throws IOException, ClassNotFoundException, UnmodifiableClassException {
        ThreadRole.trust(Thread.currentThread());
        String scratch = System.getProperty("java.io.tmpdir");
        FileHooks.confineTo(scratch);
        FileHooks.learnWhetherFilesCanMove();
        Slf4j.needsMdc = Boolean.parseBoolean(takeSetting("needsMdc", "false"));
        NeverCall.configure(takeSetting("neverCall", ""));
        Libraries.configure(takeSetting("namesakes", ""));
        Clock.setOffsetMillis(Long.parseLong(takeSetting("clockOffset", "0")));
        StandardStreams.replace();
        Hooks.protect(System.getProperties());
        initialiseHooks();
        JdkTransformer.install(instrumentation);
        prove(scratch);
        configureReads(scratch);
        installed = true;
    }

    private static void prove(String scratch) throws IOException {
        List<String> holes = Canary.findHoles(Path.of(scratch));
        if (!holes.isEmpty()) {
            System.err.println("The guard does not stop " + String.join(", ", holes) + " on "
                    + System.getProperty("os.name")
                    + " with JDK " + Runtime.version() + ", so no code was run. Use an OpenJDK build from 11 to 25"
                    + " with its default file system.");
            Runtime.getRuntime().halt(1);
        }
        FileHooks.confineTo(scratch);
    }

    private static void configureReads(String scratch) throws IOException {
        Variables.configure(names(takeSetting("statedVariables", "")));
        Machine.configure(System.getProperties(), names(takeSetting("withheldProperties", "")));
        boolean isOtherPlatform = Boolean.parseBoolean(takeSetting("otherPlatform", "false"));
        Platform.vary(isOtherPlatform);
        LocaleData.vary(isOtherPlatform);
        FileReads.configure(Path.of(takeSetting("files", "")), Path.of(scratch));
    }

    private static Set<String> names(String list) {
        return Set.copyOf(List.of(list.split(",")));
    }

    /** Initialises the hooks' classes, since one that is first initialised on a nearly full stack fails for good. */
    private static void initialiseHooks() throws ClassNotFoundException {
        for (Class<?> type : List.of(
                Guard.class,
                Chance.class,
                Readers.class,
                Reads.class,
                Scenario.class,
                Scenario.Level.class,
                Source.class,
                ThreadLocals.class,
                Unvariable.class,
                Callers.class,
                UserThreads.class,
                Tasks.class,
                Housekeepers.class,
                InitialiserProperties.class,
                StaticState.class,
                SuiteHost.class,
                Contents.class,
                Fields.class,
                Names.class,
                Libraries.class,
                Use.class)) {
            Class.forName(type.getName());
        }
    }

    static boolean isInstalled() {
        return installed;
    }

    /** Reads our system property and removes it, so that user code sees only those of the build. */
    private static String takeSetting(String name, String fallback) {
        String value = System.clearProperty("mockless.guard." + name);
        return value == null ? fallback : value;
    }
}
