package dev.mocklesstester.fork.gate;

import dev.mocklesstester.fork.driver.Framework;
import java.util.List;
import java.util.Map;

/**
 * A frame from the engine, with exactly one field set. Bytes travel as Base64. Its twin is in {@code source/wire.rs}.
 */
public final class Command {
    public CompilerSettings openCompiler;
    public List<Source> compile;
    public Measure measure;
    public RunnerSettings openRunner;
    public Run run;

    /** How the build compiles its tests. */
    public static final class CompilerSettings {
        public List<String> classpath;
        public List<String> args;
        public String encoding;
    }

    /** One compilation unit, which needs none of the others that come with it. */
    public static final class Source {
        /** This is the internal name of its top-level class. */
        public String name;

        public String text;
    }

    /** Execution data to merge, and the class files of one source to count it for. */
    public static final class Measure {
        public List<String> classFiles;
        public List<String> execs;
    }

    /** What the build's test JVM loads. */
    public static final class RunnerSettings {
        public List<String> classpath;
        /** Only the coverage of the classes in these folders is measured. */
        public List<String> classDirs;

        public Framework framework;
    }

    /** Some methods of one test class, to be run in a new class loader. */
    public static final class Run {
        public String testClass;
        /** Holds the class files that the test's source was compiled to, by binary name. */
        public Map<String, String> classes;

        public List<String> methods;
        public Mode mode;
    }

    /** Only {@code junit} runs the class as it was compiled; the others go on after a failed assertion. */
    public enum Mode {
        /** Runs the tests in the given order, and each quick one several times. */
        ordered,
        /** Runs each test in a class loader of its own, as long as that loads few enough classes. */
        alone,
        /** Runs all the tests in one run of the project's framework, in its order, and measures their coverage. */
        junit,
        /**
         * Runs each test many times, with other answers from the clock and whatever else it reads, and reports each
         * run.
         */
        scenarios
    }
}
