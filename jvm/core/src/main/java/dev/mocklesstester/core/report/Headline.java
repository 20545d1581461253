package dev.mocklesstester.core.report;

import dev.mocklesstester.core.job.Job;
import java.nio.file.Files;
import org.jacoco.core.analysis.IClassCoverage;

/** Which classes count in a module's figures: not those that a tool writes, nor those that the project's JaCoCo omits. */
final class Headline {
    private final Job job;

    Headline(Job job) {
        this.job = job;
    }

    boolean excludes(String binaryName) {
        return job.coverageExclusions().contains(binaryName);
    }

    boolean counts(IClassCoverage part) {
        String source = Coverage.pathOf(part.getPackageName(), part.getSourceFileName());
        return !excludes(part.getName().replace('/', '.'))
                && job.project().generatedSourceRoots.stream().noneMatch(root -> Files.exists(root.resolve(source)));
    }
}
