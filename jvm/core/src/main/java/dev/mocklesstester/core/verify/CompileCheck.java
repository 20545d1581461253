package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.run.Generation.StagedFile;
import dev.mocklesstester.core.run.Job;
import dev.mocklesstester.core.run.Skip;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compiles the staged files with the build's compiler. A file that it rejects costs only itself. */
public final class CompileCheck {
    private final Job job;
    private final TestCompiler compiler;
    private final Verdicts verdicts = new Verdicts();
    private List<StagedFile> compiled = List.of();

    private CompileCheck(Job job, TestCompiler compiler) {
        this.job = job;
        this.compiler = compiler;
    }

    /** Ends with the classes of the files that compile, and no others of ours, in {@code verifyClasses}. */
    public static void run(Job job, TestCompiler compiler) {
        CompileCheck check = new CompileCheck(job, compiler);
        Baseline.read(job.work()).cacheEntry().ifPresent(entry -> Rejections.recall(job, entry, check.verdicts));
        List<StagedFile> files = check.verdicts.candidates(job.work());
        if (!files.isEmpty()) {
            job.console()
                    .info("Verifying " + Wording.count(files.size(), "file") + " with the build's compiler and runner");
        }
        // Files that were sifted apart must also compile together, and leave their classes for the runner.
        while (!files.isEmpty() && !files.equals(check.compiled)) {
            List<StagedFile> kept = check.sift(files);
            if (kept.equals(files) && !kept.equals(check.compiled)) {
                check.reject(kept.remove(kept.size() - 1), "it compiles alone, but not with the other generated files");
            }
            files = kept;
        }
        check.verdicts.save(job.work());
    }

    /** Makes these files the ones that the compiler sees. */
    public static void offer(Job job, List<StagedFile> files) {
        Path sources = Disk.emptyFolder(job.work().verifySources());
        files.stream()
                .flatMap(file -> file.withShared().stream())
                .forEach(file -> Disk.copy(job.work().staged().resolve(file.path), sources.resolve(file.path)));
    }

    private List<StagedFile> sift(List<StagedFile> files) {
        if (files.isEmpty()) {
            return new ArrayList<>();
        }
        offer(job, files);
        Optional<String> complaint = compiler.compile();
        compiled = complaint.isEmpty() ? List.copyOf(files) : List.of();
        List<StagedFile> rest = new ArrayList<>(files);
        if (complaint.isEmpty()) {
            return rest;
        }
        for (StagedFile file : files) {
            int mention = complaint.get().indexOf(File.separator + "sources" + File.separator + file.path);
            if (mention >= 0 || files.size() == 1) {
                reject(file, mention < 0 ? complaint.get() : firstError(complaint.get(), file, mention));
                rest.remove(file);
            }
        }
        if (rest.size() < files.size()) {
            return sift(rest);
        }
        // The compiler named no file, as Gradle 8's does not.
        List<StagedFile> kept = sift(files.subList(0, files.size() / 2));
        kept.addAll(sift(files.subList(files.size() / 2, files.size())));
        return kept;
    }

    private static String firstError(String complaint, StagedFile file, int mention) {
        int name = complaint.indexOf(file.path.getFileName().toString(), mention);
        return complaint.substring(name).lines().findFirst().orElseThrow();
    }

    private void reject(StagedFile file, String complaint) {
        verdicts.withhold(
                file,
                new Skip(
                        "does-not-compile",
                        "the build's compiler rejects its test: " + Wording.excerpt(complaint),
                        "The file is " + job.display(job.work().staged().resolve(file.path))
                                + ". Mend it and copy it over, or relax the check that rejects it for test sources."));
    }
}
