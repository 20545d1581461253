package dev.mocklesstester.core.run;

import dev.mocklesstester.core.engine.Engine;
import dev.mocklesstester.core.engine.Refreshed;
import dev.mocklesstester.core.engine.Refreshed.Action;
import dev.mocklesstester.core.engine.Refreshed.TestFile;
import dev.mocklesstester.core.engine.Request;
import dev.mocklesstester.core.io.ClassFiles;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.report.RefreshReport;
import dev.mocklesstester.core.verify.Formatting;
import dev.mocklesstester.core.verify.RefreshCheck;
import dev.mocklesstester.core.verify.StyleCheck;
import dev.mocklesstester.core.verify.TestCompiler;
import dev.mocklesstester.core.verify.TestRunner;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The steps of {@code refresh}, in their order, for a plugin to call with the {@link ModuleLock} held. They use no stored
 * state, and leave the last run's report alone.
 */
public final class Refresh {
    private Refresh() {}

    /** Has the engine stage the new files, and offers them to the formatter. */
    public static void stage(Job job) {
        job.key().ifPresent(job.project().testJvm::withhold);
        Preflight.checkJdk(job);
        Disk.delete(Refreshed.folder(job.work()));
        Disk.delete(job.work().verify());
        Engine.prepare(job);
        Engine.run(job, Request.refresh(job));
        LeakedValues.report(job)
                .hideInRefreshResult(Refreshed.folder(job.work()).resolve("result.json"));
        job.save();
        RefreshCheck.offer(job, Refreshed.read(job.work()));
    }

    /** Withholds the files that the build's compiler rejects. */
    public static void compile(Job job, TestCompiler compiler) {
        Refreshed result = Refreshed.read(job.work());
        adoptFormatting(job, result);
        RefreshCheck.compile(job, result, compiler);
        result.save(job.work());
    }

    /** Withholds the files that one of the build's style checks rejects. */
    public static void checkStyle(Job job, List<StyleCheck> checks) {
        Refreshed result = Refreshed.read(job.work());
        RefreshCheck.style(job, result, checks);
        result.save(job.work());
    }

    /** Withholds the files in which a test that passed under the guard does not pass under the build's runner. */
    public static void test(Job job, TestRunner runner) {
        Refreshed result = Refreshed.read(job.work());
        RefreshCheck.test(job, result, runner);
        result.save(job.work());
    }

    /** Changes the source tree, and reports. */
    public static void apply(Job job) {
        Refreshed result = Refreshed.read(job.work());
        for (TestFile file : result.files) {
            if (file.action != Action.KEEP && hasChanged(file)) {
                file.withhold("it changed during the refresh. Run again; your edits will be kept.");
            }
        }
        RefreshCheck.conclude(job, result);
        job.work().discardVerifyClasses();
        if (!job.options().get(Option.DRY_RUN)) {
            result.files.forEach(file -> apply(job, file));
        }
        result.save(job.work());
        RefreshReport.write(job, result);
    }

    private static void apply(Job job, TestFile file) {
        if (file.action == Action.DELETE) {
            deleteClasses(job, file);
            Disk.delete(file.file);
        } else if (file.action == Action.WRITE) {
            // Written before it moves, so that it keeps its mode and is at no time in two places.
            Disk.writeAtomically(file.file, Disk.read(file.staged), job.work().root());
            if (file.movesTo != null) {
                deleteClasses(job, file);
                Disk.move(file.file, file.movesTo);
            }
        }
    }

    private static boolean hasChanged(TestFile file) {
        return !Files.exists(file.file)
                || !Digest.of(Disk.read(file.file)).equals(file.replaces)
                || (file.movesTo != null && Files.exists(file.movesTo, LinkOption.NOFOLLOW_LINKS));
    }

    /** With no test source left, Maven's compiler would leave the old class for Surefire to run. */
    private static void deleteClasses(Job job, TestFile file) {
        for (Path folder : job.project().testClassDirs) {
            Disk.delete(folder.resolve(ClassFiles.fileOf(file.testClass)));
        }
    }

    /** Unless the formatter has changed what a person wrote. */
    private static void adoptFormatting(Job job, Refreshed result) {
        List<String> refused = new ArrayList<>();
        for (TestFile file : result.toWrite()) {
            Path formatted = job.offeredSources().resolve(file.path());
            String text = new String(Disk.read(formatted), Charset.forName(job.project().encoding));
            if (file.handWritten.stream().allMatch(text::contains)) {
                Disk.copy(formatted, file.staged);
            } else {
                refused.add(file.path().toString());
            }
        }
        Formatting.noteRefused(job, refused);
    }
}
