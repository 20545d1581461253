package dev.mocklesstester.core.report;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IBundleCoverage;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICoverageNode;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.tools.ExecFileLoader;

/** What some JaCoCo execution files cover of a module's classes, by JaCoCo's own analysis. */
final class Coverage {
    final ExecFileLoader data = new ExecFileLoader();
    final SortedSet<String> unreadable = new TreeSet<>();

    /** Classes that the data saw in another version, and that therefore count as uncovered. */
    final SortedSet<String> stale = new TreeSet<>();

    private final CoverageBuilder builder = new CoverageBuilder();

    private Coverage(Collection<Path> execs) {
        for (Path exec : execs) {
            try {
                data.load(exec.toFile());
            } catch (IOException e) {
                throw MocklessException.io("read the JaCoCo execution data in " + exec, e);
            }
        }
    }

    static Coverage ofModule(SortedMap<String, Path> classes, Collection<Path> execs) {
        Coverage coverage = new Coverage(execs);
        coverage.analyze(classes, name -> true);
        return coverage;
    }

    /** Leaves out the classes that never ran, so that the cost follows the test and not the module. */
    static Coverage ofClassesRun(SortedMap<String, Path> classes, Path exec) {
        Coverage coverage = new Coverage(List.of(exec));
        SortedSet<String> run = new TreeSet<>();
        for (ExecutionData each : coverage.data.getExecutionDataStore().getContents()) {
            run.add(ClassFiles.topLevel(each.getName().replace('/', '.')));
        }
        coverage.analyze(classes, name -> run.contains(ClassFiles.topLevel(name)));
        return coverage;
    }

    IBundleCoverage bundle(String name) {
        return builder.getBundle(name);
    }

    Figures total() {
        ICoverageNode all = bundle("");
        return new Figures(
                new Ratio(
                        all.getLineCounter().getCoveredCount(),
                        all.getLineCounter().getTotalCount()),
                new Ratio(
                        all.getBranchCounter().getCoveredCount(),
                        all.getBranchCounter().getTotalCount()));
    }

    /** A class with those nested in it. A line that they share counts once, as on JaCoCo's page for the file. */
    Figures of(String binaryName) {
        String name = binaryName.replace('.', '/');
        SortedSet<Integer> lines = new TreeSet<>();
        SortedSet<Integer> covered = new TreeSet<>();
        int branches = 0;
        int coveredBranches = 0;
        for (IClassCoverage part : builder.getClasses()) {
            if (!part.getName().equals(name) && !part.getName().startsWith(name + "$")) {
                continue;
            }
            branches += part.getBranchCounter().getTotalCount();
            coveredBranches += part.getBranchCounter().getCoveredCount();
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
        return new Figures(new Ratio(covered.size(), lines.size()), new Ratio(coveredBranches, branches));
    }

    private void analyze(SortedMap<String, Path> classes, Predicate<String> wanted) {
        Analyzer analyzer = new Analyzer(data.getExecutionDataStore(), builder);
        classes.forEach((name, file) -> {
            try {
                if (wanted.test(name)) {
                    analyzer.analyzeClass(Disk.read(file), name);
                }
            } catch (IOException e) {
                unreadable.add(name);
            }
        });
        builder.getNoMatchClasses().forEach(each -> stale.add(each.getName().replace('/', '.')));
    }

    static final class Figures {
        final Ratio line;
        final Ratio branch;

        Figures(Ratio line, Ratio branch) {
            this.line = line;
            this.branch = branch;
        }
    }

    static final class Ratio {
        final int covered;
        final int total;

        Ratio(int covered, int total) {
            this.covered = covered;
            this.total = total;
        }

        /** Rounded down as in JaCoCo's reports, so that 100% means all. */
        String percent() {
            return total == 0 ? "-" : 100L * covered / total + "%";
        }
    }
}
