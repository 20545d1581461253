package dev.mocklesstester.core.report;

import dev.mocklesstester.core.job.Job;
import java.nio.file.Files;
import org.jacoco.core.analysis.IClassCoverage;

/** Says which classes count in a module's figures. Generated classes do not, nor do those that its JaCoCo omits. */
final class CountedClasses {
    private final Job job;

    CountedClasses(Job job) {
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
