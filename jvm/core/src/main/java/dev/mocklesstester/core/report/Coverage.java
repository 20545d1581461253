package dev.mocklesstester.core.report;

import dev.mocklesstester.core.engine.Ratio;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IBundleCoverage;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.ICoverageNode;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.analysis.ISourceFileCoverage;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.tools.ExecFileLoader;

/** What some JaCoCo execution files cover of a module's classes, by JaCoCo's own analysis. */
final class Coverage {
    final ExecFileLoader data;
    final SortedSet<String> unreadable = new TreeSet<>();

    /** The classes that have changed since their coverage was recorded, and that therefore count as uncovered. */
    final SortedSet<String> stale = new TreeSet<>();

    /** The generated or excluded classes, whose coverage is reported but counts in no total. */
    final SortedSet<String> leftOut = new TreeSet<>();

    private final CoverageBuilder builder = new CoverageBuilder();
    private final CoverageBuilder counted = new CoverageBuilder();
    private final SortedMap<String, IClassCoverage> parts = new TreeMap<>();
    private final SortedMap<String, ISourceFileCoverage> sources = new TreeMap<>();

    private Coverage(Collection<Path> execs) {
        data = ClassFiles.coverageIn(execs);
    }

    static Coverage ofModule(SortedMap<String, Path> classes, Collection<Path> execs, Job job) {
        Coverage coverage = new Coverage(execs);
        coverage.analyze(classes, part -> counts(job, part));
        coverage.unreadable.removeIf(job.coverageExclusions()::contains);
        return coverage;
    }

    /** Analyses only the classes that the tests ran, which is much faster for one test class in a large module. */
    static Coverage ofClassesRun(SortedMap<String, Path> classes, Path exec) {
        Coverage coverage = new Coverage(List.of(exec));
        SortedMap<String, Path> run = new TreeMap<>();
        for (ExecutionData each : coverage.data.getExecutionDataStore().getContents()) {
            run.putAll(family(classes, ClassFiles.topLevel(each.getName().replace('/', '.'))));
        }
        coverage.analyze(run, part -> true);
        return coverage;
    }

    IBundleCoverage bundle(String name) {
        return counted.getBundle(name);
    }

    /** Hashes the classes and the probes that were hit. It does not matter which test run hit them. */
    String fingerprint() {
        Digest digest = new Digest().add(leftOut.toString());
        parts.forEach((name, part) -> {
            ExecutionData run = data.getExecutionDataStore().get(part.getId());
            digest.add(name + part.getId() + (run == null || !run.hasHits() ? "" : Arrays.toString(run.getProbes())));
        });
        return digest.hex();
    }

    /** The paths of the classes' sources, below a source root. */
    Set<String> sourcePaths() {
        return sources.keySet();
    }

    /** Gives the coverage of a class's source file, or nothing if the class has no code or no debug information. */
    Optional<ISourceFileCoverage> sourceOf(String binaryName) {
        return partsOf(binaryName).stream()
                .map(part -> sources.get(pathOf(part.getPackageName(), part.getSourceFileName())))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Whether the line has code, and none of that has run. */
    boolean misses(String binaryName, int line) {
        return sourceOf(binaryName)
                .filter(source -> source.getLine(line).getStatus() == ICounter.NOT_COVERED)
                .isPresent();
    }

    /** Maps each line of a class that has not run to its method, as {@code shop.Cart#add(I)V}. */
    SortedMap<Integer, String> missedLinesOf(String binaryName) {
        SortedMap<Integer, String> missed = new TreeMap<>();
        Optional<ISourceFileCoverage> source = sourceOf(binaryName);
        for (IClassCoverage part : source.isPresent() ? partsOf(binaryName) : List.<IClassCoverage>of()) {
            String name = part.getName().replace('/', '.');
            for (IMethodCoverage method : leftOut.contains(name) ? List.<IMethodCoverage>of() : part.getMethods()) {
                for (int line = method.getFirstLine(); line <= method.getLastLine(); line++) {
                    if (method.getLine(line).getStatus() == ICounter.NOT_COVERED
                            && source.get().getLine(line).getStatus() == ICounter.NOT_COVERED) {
                        missed.putIfAbsent(line, name + '#' + method.getName() + method.getDesc());
                    }
                }
            }
        }
        return missed;
    }

    /** Whether the classes in the totals have code, but were compiled without line numbers. */
    boolean lacksLineNumbers() {
        ICoverageNode all = bundle("");
        return all.containsCode() && all.getLineCounter().getTotalCount() == 0;
    }

    static String pathOf(String packageName, String fileName) {
        return packageName.isEmpty() ? String.valueOf(fileName) : packageName + "/" + fileName;
    }

    Figures total() {
        ICoverageNode all = bundle("");
        return new Figures(ratioOf(all.getLineCounter()), ratioOf(all.getBranchCounter()));
    }

    private static Ratio ratioOf(ICounter counter) {
        return new Ratio(counter.getCoveredCount(), counter.getTotalCount());
    }

    /** Gives the coverage of a class and its nested classes. A shared line counts once, as in JaCoCo's report. */
    Figures of(String binaryName) {
        SortedSet<Integer> lines = new TreeSet<>();
        SortedSet<Integer> covered = new TreeSet<>();
        Ratio branches = new Ratio(0, 0);
        for (IClassCoverage part : partsOf(binaryName)) {
            branches = branches.plus(ratioOf(part.getBranchCounter()));
            for (int number = part.getFirstLine(); number <= part.getLastLine(); number++) {
                ILine line = part.getLine(number);
                if (line.getInstructionCounter().getTotalCount() > 0) {
                    lines.add(number);
                }
                if (line.getInstructionCounter().getCoveredCount() > 0) {
                    covered.add(number);
                }
            }
        }
        return new Figures(new Ratio(covered.size(), lines.size()), branches);
    }

    /**
     * Gives a class with those nested in it. {@code Price$Tag} is left out of {@code Price} if it has a source file of
     * its own, since it is then a top-level class.
     */
    private Collection<IClassCoverage> partsOf(String binaryName) {
        SortedMap<String, IClassCoverage> family = family(parts, binaryName);
        String simpleName = binaryName.substring(binaryName.lastIndexOf('.') + 1);
        family.values()
                .removeIf(part -> String.valueOf(part.getSourceFileName()).startsWith(simpleName + '$'));
        return family.values();
    }

    /** A class counts in the module's figures unless it is generated, or the project's JaCoCo leaves it out. */
    private static boolean counts(Job job, IClassCoverage part) {
        String source = pathOf(part.getPackageName(), part.getSourceFileName());
        return !job.coverageExclusions().contains(part.getName().replace('/', '.'))
                && job.project().generatedSourceRoots.stream().noneMatch(root -> Files.exists(root.resolve(source)));
    }

    private static <T> SortedMap<String, T> family(SortedMap<String, T> byName, String outer) {
        SortedMap<String, T> family = new TreeMap<>(byName.subMap(outer + '$', outer + (char) ('$' + 1)));
        if (byName.containsKey(outer)) {
            family.put(outer, byName.get(outer));
        }
        return family;
    }

    private void analyze(SortedMap<String, Path> classes, Predicate<IClassCoverage> counts) {
        Analyzer analyzer = new Analyzer(data.getExecutionDataStore(), builder);
        classes.forEach((name, file) -> {
            try {
                analyzer.analyzeClass(Disk.read(file), name);
            } catch (IOException e) {
                unreadable.add(name);
            }
        });
        builder.getClasses().forEach(part -> parts.put(part.getName().replace('/', '.'), part));
        parts.forEach((name, part) -> {
            if (counts.test(part)) {
                counted.visitCoverage(part);
            } else {
                leftOut.add(name);
            }
        });
        builder.getSourceFiles().forEach(file -> sources.put(pathOf(file.getPackageName(), file.getName()), file));
        counted.getNoMatchClasses().forEach(each -> stale.add(each.getName().replace('/', '.')));
    }

    static final class Figures {
        final Ratio line;
        final Ratio branch;

        Figures(Ratio line, Ratio branch) {
            this.line = line;
            this.branch = branch;
        }

        Figures plus(Figures other) {
            return new Figures(line.plus(other.line), branch.plus(other.branch));
        }
    }
}
