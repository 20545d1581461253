package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.job.Deadline;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.verify.Amendments.Cause;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Compiles the staged files with the build's compiler, and drops only the new tests that it rejects. */
final class CompileCheck implements Bisection<Change> {
    private static final Pattern WARNING = Pattern.compile("^\\[WARNING]|\\.java:\\d+: (warning|Note):");

    private final Job job;
    private final Verdicts verdicts;
    private final TestCompiler compiler;
    /** The changes that the last run of the compiler accepted, and whose classes are therefore on disk. */
    private List<Change> compiled = List.of();

    CompileCheck(Job job, Verdicts verdicts, TestCompiler compiler) {
        this.job = job;
        this.verdicts = verdicts;
        this.compiler = compiler;
    }

    /** Compiles until {@code verifyClasses} holds the classes of all accepted files, and of no rejected one. */
    void run() {
        List<Change> changes = verdicts.candidates();
        while (!changes.isEmpty() && !changes.equals(compiled)) {
            changes = new ArrayList<>(passing(List.of(), changes));
            changes.retainAll(verdicts.candidates());
        }
    }

    @Override
    public Optional<List<Change>> check(List<Change> cleared, List<Change> suspects) {
        compiled = List.of();
        if (Deadline.of(job.work()).hasPassed()) {
            verdicts.withholdUnchecked(suspects, Deadline.skip());
            return Optional.of(List.of());
        }
        List<Change> all = Bisection.joined(cleared, suspects);
        OfferedFiles.offerToCompiler(job, all);
        Optional<String> complaint = compiler.compile();
        if (complaint.isEmpty()) {
            compiled = all;
            return Optional.of(suspects);
        }
        List<Violation> errors = errorsIn(complaint.get(), sourcesOf(suspects));
        if (!errors.isEmpty()) {
            suspects.forEach(change -> dropTestsAtFault(change, errors));
            List<Change> rest = new ArrayList<>(suspects);
            rest.retainAll(verdicts.candidates());
            return Optional.of(passing(cleared, rest));
        }
        if (suspects.size() > 1) {
            return Optional.empty();
        }
        verdicts.withhold(suspects.get(0), rejection(suspects.get(0), complaint.get()));
        return Optional.of(List.of());
    }

    /** A warning counts as an error only if {@code -Werror} is what made the compiler fail. */
    private static List<Violation> errorsIn(String complaint, Set<Path> sources) {
        String errors =
                complaint.lines().filter(line -> !WARNING.matcher(line).find()).collect(Collectors.joining("\n"));
        return Violation.in(complaint.contains("-Werror") ? complaint : errors, sources);
    }

    private void dropTestsAtFault(Change change, List<Violation> errors) {
        Set<Path> own = sourcesOf(List.of(change));
        List<Cause> causes = errors.stream()
                .filter(error -> own.contains(error.source))
                .map(error -> Cause.of(error, change, rejection(change, error.text)))
                .collect(Collectors.toList());
        new Amendments(job, verdicts).drop(change, causes);
    }

    private static Set<Path> sourcesOf(List<Change> changes) {
        return changes.stream()
                .flatMap(change -> change.sources().stream())
                .map(source -> source.path)
                .collect(Collectors.toSet());
    }

    private Skip rejection(Change change, String complaint) {
        return new Skip(
                SkipCode.DOES_NOT_COMPILE,
                "the build's compiler rejects its test: " + Wording.excerpt(complaint),
                "The file is " + job.display(change.staged)
                        + ". Fix it and copy it over, or relax the check that rejects it for test sources.");
    }
}
