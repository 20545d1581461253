package dev.mocklesstester.fork.check;

import dev.mocklesstester.fork.driver.Framework;
import dev.mocklesstester.guard.Source;
import java.util.List;
import java.util.Set;

/** A message from the engine, with exactly one field set. {@code native/jvm/src/check/wire.rs} explains them. */
final class Command {
    Open open;
    TestClass list;
    List<String> mutate;
    List<Probes> lines;
    Run run;

    static final class Open {
        List<String> classpath;
        List<String> classDirs;
        Set<String> subjects;
    }

    static final class TestClass {
        String name;
        Framework framework;
    }

    static final class Probes {
        String className;
        int[] hit;
    }

    static final class Run {
        Scope scope;
        boolean fresh;
        List<Test> tests;
        long steps;
        boolean records;
        boolean undoes;
        boolean direct;
        Integer mutant;
        Set<String> emptied;
        Set<String> watched;
        boolean returnsEmpty;
        boolean failsAssertions;
        Variation variation;
        Answers scenario;
    }

    enum Scope {
        plain,
        container,
        mutants
    }

    static final class Test {
        TestClass root;
        String className;
        String method;
        List<String> ids;
    }

    static final class Variation {
        String locale;
        String zone;
        String charset;
        boolean otherPlatform;
        Integer hashCapacity;
    }

    static final class Answers {
        Source source;
        int number;
    }
}
