package dev.mocklesstester.fork.gate;

import dev.mocklesstester.fork.driver.Framework;
import java.util.List;
import java.util.Map;

/** A message from the engine, with exactly one field set. {@code native/jvm/src/source/wire.rs} has its twin. */
public final class Command {
    public CompilerSettings openCompiler;
    public List<Source> compile;
    public Measure measure;
    public RunnerSettings openRunner;
    public Run run;

    public static final class CompilerSettings {
        public List<String> classpath;
        public List<String> args;
        public String encoding;
    }

    public static final class Source {
        public String name;
        public String text;
    }

    public static final class Measure {
        public List<String> classFiles;
        public List<String> execs;
    }

    public static final class RunnerSettings {
        public List<String> classpath;
        public List<String> classDirs;
        public Framework framework;
    }

    public static final class Run {
        public String testClass;
        public Map<String, String> classes;
        public List<String> methods;
        public Mode mode;
    }

    public enum Mode {
        ordered,
        alone,
        junit,
        scenarios
    }
}
