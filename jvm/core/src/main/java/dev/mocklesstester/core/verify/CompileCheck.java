package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Generation.StagedFile;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Deadline;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.verify.Amendments.Cause;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Compiles the staged files with the build's compiler. A test that it rejects costs only itself. */
public final class CompileCheck {
    private static final Pattern WARNING = Pattern.compile("^\\[WARNING]|\\.java:\\d+: (warning|Note):");

    private final Job job;
    private final TestCompiler compiler;
    private final Verdicts verdicts;
    private final Amendments amendments;
    private List<StagedFile> compiled = List.of();

    private CompileCheck(Job job, TestCompiler compiler) {
        this.job = job;
        this.compiler = compiler;
        this.verdicts = Verdicts.read(job.work());
        this.amendments = new Amendments(job, verdicts);
    }

    /** Ends with the classes of the files that compile, and no others of ours, in {@code verifyClasses}. */
    public static void run(Job job, TestCompiler compiler) {
        CompileCheck check = new CompileCheck(job, compiler);
        check.verdicts.beginRound();
        List<StagedFile> files = check.verdicts.candidates(job.work());
        // Files that were sifted apart must also compile together, and leave their classes for the runner.
        while (!files.isEmpty() && !files.equals(check.compiled)) {
            List<StagedFile> kept = check.sift(files);
            if (kept.equals(files) && !kept.equals(check.compiled)) {
                StagedFile last = kept.remove(kept.size() - 1);
                check.verdicts.withhold(
                        last, check.rejection(last, "it compiles alone, but not with the other generated files"));
            }
            files = kept;
        }
        check.verdicts.save(job.work());
        offer(job, check.verdicts.candidates(job.work()));
    }

    /** Makes these files the ones that the formatter, the compiler and the style checks see. */
    static void offer(Job job, List<StagedFile> files) {
        Disk.emptyFolder(job.work().verifySources());
        for (Path source : sourcesOf(files)) {
            Disk.copy(job.work().staged().resolve(source), job.offeredSources().resolve(source));
            // Checkstyle's JavadocPackage wants it beside each file, and its annotations bear on null checks.
            Path packageInfo = source.resolveSibling("package-info.java");
            if (Files.exists(job.outputDir().resolve(packageInfo))) {
                Disk.copy(
                        job.outputDir().resolve(packageInfo),
                        job.offeredSources().resolve(packageInfo));
            }
        }
    }

    private List<StagedFile> sift(List<StagedFile> files) {
        if (files.isEmpty()) {
            return new ArrayList<>();
        }
        if (Deadline.of(job.work()).hasPassed()) {
            verdicts.withholdUnchecked(files, Deadline.skip());
            compiled = List.of();
            return new ArrayList<>();
        }
        offer(job, files);
        Optional<String> complaint = compiler.compile();
        compiled = complaint.isEmpty() ? List.copyOf(files) : List.of();
        List<StagedFile> rest = new ArrayList<>(files);
        if (complaint.isEmpty()) {
            return rest;
        }
        List<Violation> errors = errorsIn(complaint.get(), sourcesOf(files));
        if (!errors.isEmpty()) {
            rest.removeIf(file -> !mend(file, errors));
            return sift(rest);
        }
        if (files.size() == 1) {
            verdicts.withhold(files.get(0), rejection(files.get(0), complaint.get()));
            return new ArrayList<>();
        }
        List<StagedFile> kept = sift(files.subList(0, files.size() / 2));
        kept.addAll(sift(files.subList(files.size() / 2, files.size())));
        return kept;
    }

    /** A warning counts only if it is what made the compiler fail. */
    private static List<Violation> errorsIn(String complaint, Set<Path> sources) {
        String errors =
                complaint.lines().filter(line -> !WARNING.matcher(line).find()).collect(Collectors.joining("\n"));
        return Violation.in(complaint.contains("-Werror") ? complaint : errors, sources);
    }

    /** Whether anything is left of the file. */
    private boolean mend(StagedFile file, List<Violation> errors) {
        Set<Path> own = sourcesOf(List.of(file));
        List<Cause> causes = errors.stream()
                .filter(error -> own.contains(error.source))
                .map(error -> Cause.of(error, file, rejection(file, error.text)))
                .collect(Collectors.toList());
        return causes.isEmpty() || amendments.drop(file, causes);
    }

    private static Set<Path> sourcesOf(List<StagedFile> files) {
        return files.stream()
                .flatMap(file -> file.withShared().stream())
                .map(source -> source.path)
                .collect(Collectors.toSet());
    }

    private Skip rejection(StagedFile file, String complaint) {
        return new Skip(
                SkipCode.DOES_NOT_COMPILE,
                "the build's compiler rejects its test: " + Wording.excerpt(complaint),
                "The file is " + job.display(job.work().staged().resolve(file.path))
                        + ". Mend it and copy it over, or relax the check that rejects it for test sources.");
    }
}
