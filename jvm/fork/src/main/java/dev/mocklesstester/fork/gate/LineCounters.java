package dev.mocklesstester.fork.gate;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.util.Base64;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataWriter;
import org.jacoco.core.tools.ExecFileLoader;

/** Computes what JaCoCo's report would say of each line of one source file. */
final class LineCounters {
    private LineCounters() {}

    static Reply.Measured of(Command.Measure command) throws IOException {
        ExecFileLoader loader = new ExecFileLoader();
        for (String exec : command.execs) {
            loader.load(new ByteArrayInputStream(Base64.getDecoder().decode(exec)));
        }
        CoverageBuilder coverage = new CoverageBuilder();
        Analyzer analyzer = new Analyzer(loader.getExecutionDataStore(), coverage);
        for (String classFile : command.classFiles) {
            analyzer.analyzeAll(new File(classFile));
        }

        Reply.Measured measured = new Reply.Measured();
        ByteArrayOutputStream merged = new ByteArrayOutputStream();
        ExecutionDataWriter writer = new ExecutionDataWriter(merged);
        for (IClassCoverage covered : coverage.getClasses()) {
            ExecutionData data = loader.getExecutionDataStore().get(covered.getId());
            if (data != null) {
                writer.visitClassExecution(data);
            }
            for (int number = Math.max(covered.getFirstLine(), 1); number <= covered.getLastLine(); number++) {
                ILine line = covered.getLine(number);
                if (line.getStatus() != ICounter.EMPTY) {
                    Reply.Line sum = measured.lines.computeIfAbsent(number, absent -> new Reply.Line());
                    add(sum.instructions, line.getInstructionCounter());
                    add(sum.branches, line.getBranchCounter());
                }
            }
        }
        measured.exec = Base64.getEncoder().encodeToString(merged.toByteArray());
        return measured;
    }

    private static void add(Reply.Ratio sum, ICounter counter) {
        sum.covered += counter.getCoveredCount();
        sum.total += counter.getTotalCount();
    }
}
