package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.IMethodCoverage;

/**
 * Finds the methods of test classes that JaCoCo never saw entered. They must not be run against mutants, or a test that
 * the build filters out would be credited with kills. Using coverage works for any filter of any runner.
 */
final class TestsNotRun {
    private TestsNotRun() {}

    /** Returns the methods as {@code Class#method}, helpers included, or none if the test classes were not recorded. */
    static SortedSet<String> in(Path exec, List<Path> testClassDirs) {
        SortedSet<String> notRun = new TreeSet<>();
        if (!Files.isRegularFile(exec)) {
            return notRun;
        }
        Map<String, IClassCoverage> classes = analyze(exec, ClassFiles.in(testClassDirs));
        if (classes.values().stream().allMatch(it -> it.getInstructionCounter().getCoveredCount() == 0)) {
            return notRun;
        }
        for (IClassCoverage testClass : classes.values()) {
            Map<String, Boolean> entered = new HashMap<>();
            // A test is named after the class that runs it, which may have inherited it.
            for (IClassCoverage owner = testClass; owner != null; owner = classes.get(owner.getSuperName())) {
                for (IMethodCoverage method : owner.getMethods()) {
                    entered.merge(
                            method.getName(), method.getInstructionCounter().getCoveredCount() > 0, Boolean::logicalOr);
                }
            }
            entered.forEach((method, wasEntered) -> {
                if (!wasEntered && !method.startsWith("<") && !method.startsWith("lambda$")) {
                    notRun.add(testClass.getName().replace('/', '.') + "#" + method);
                }
            });
        }
        return notRun;
    }

    private static Map<String, IClassCoverage> analyze(Path exec, SortedMap<String, Path> classFiles) {
        Map<String, IClassCoverage> classes = new HashMap<>();
        Analyzer analyzer = new Analyzer(
                ClassFiles.coverageIn(List.of(exec)).getExecutionDataStore(),
                coverage -> classes.put(coverage.getName(), coverage));
        classFiles.forEach((name, file) -> {
            try {
                analyzer.analyzeClass(Disk.read(file), name);
            } catch (IOException unreadable) {
                // Skip a class that JaCoCo cannot read. It has no record of it either, so its tests count as run.
            }
        });
        return classes;
    }
}
