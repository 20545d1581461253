package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Refreshed;
import dev.mocklesstester.core.engine.Refreshed.Action;
import dev.mocklesstester.core.engine.Refreshed.TestFile;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Checks refreshed files with the build's compiler, style checks and runner, in that order. It keeps them apart from the
 * other tests, which may be broken.
 */
public final class RefreshCheck {
    private static final int CHECKS = 3;

    private RefreshCheck() {}

    /** Makes the new texts, and nothing else, what the formatter and the style checks see. */
    public static void offer(Job job, Refreshed result) {
        Disk.emptyFolder(job.work().verifySources());
        result.toWrite().forEach(file -> offer(job, file, file.staged));
    }

    public static void compile(Job job, Refreshed result, TestCompiler compiler) {
        for (TestFile file : result.toWrite()) {
            if (!file.isSafeToRun) {
                withhold(job, file, "some of its tests could not be tried under the guard.");
            }
        }
        List<TestFile> files = result.toWrite();
        if (!files.isEmpty()) {
            String count = Wording.count(files.size(), "file");
            job.console().info("Verifying " + count + " with the build's compiler, style checks and runner");
        }
        Check compiles = some -> {
            offerToCompiler(job, result, some);
            return compiler.compile()
                    .map(complaint -> "the build's compiler rejects its new text: " + Wording.excerpt(complaint));
        };
        List<TestFile> kept = sift(job, files, compiles);
        // Files that were sifted apart have to leave their classes for the runner.
        if (!kept.isEmpty() && kept.size() < files.size()) {
            compiles.objectionTo(kept).ifPresent(why -> kept.forEach(file -> withhold(job, file, why)));
        }
        endCheck(result);
        offer(job, result);
    }

    public static void style(Job job, Refreshed result, List<StyleCheck> checks) {
        List<TestFile> files = result.toWrite();
        if (files.isEmpty()) {
            return;
        }
        List<Path> sources = files.stream().map(TestFile::path).collect(Collectors.toList());
        Map<Path, String> objections = StyleReview.objections(checks, sources, job.console()::warn);
        for (TestFile file : files) {
            if (objections.containsKey(file.path())) {
                withhold(job, file, objections.get(file.path()));
            }
        }
        endCheck(result);
    }

    public static void test(Job job, Refreshed result, TestRunner runner) {
        Path reports = Refreshed.folder(job.work()).resolve("results");
        Check passes = some -> {
            Set<String> names = some.stream().map(TestFile::className).collect(Collectors.toSet());
            Optional<String> breakdown = runner.runTogether(names, Set.of(), Disk.emptyFolder(reports));
            TestResults results = TestResults.read(job, reports);
            return breakdown
                    .map(why -> "the build's runner broke down on it: " + Wording.excerpt(why))
                    .or(() -> some.stream()
                            .flatMap(file -> file.passing.stream().map(test -> file.className() + "#" + test))
                            .filter(test -> !results.passed(test))
                            .findFirst()
                            .map(test -> results.failures.containsKey(test)
                                    ? test + " fails under the build's runner: " + results.failures.get(test)
                                    : "the build's runner does not run " + test + "."));
        };
        // A fake has no test, and one that is known to fail has nothing to show.
        List<TestFile> files = result.toWrite();
        files.removeIf(file -> file.passing.isEmpty());
        sift(job, files, passes);
        endCheck(result);
    }

    /** Withholds each file that has missed a check, or that was checked against the new text of one that is withheld. */
    public static void conclude(Job job, Refreshed result) {
        for (TestFile file : result.toWrite()) {
            if (file.checksPassed < CHECKS) {
                file.withhold("the build skipped a step that checks its new text. Run again without excluding or"
                        + " disabling any of MocklessTester's tasks.");
            }
        }
        List<Path> withheld = result.files.stream()
                .filter(file -> file.isWithheld)
                .map(file -> file.file)
                .collect(Collectors.toList());
        for (TestFile file : result.toWrite()) {
            file.needs.stream()
                    .map(needed -> needed.get(0))
                    .filter(withheld::contains)
                    .findFirst()
                    .ifPresent(other -> withhold(job, file, "it needs the new text of " + other.getFileName() + "."));
        }
    }

    private static void endCheck(Refreshed result) {
        result.toWrite().forEach(file -> file.checksPassed++);
    }

    /** Each without the parts that are known not to compile or not to be safe, and with the test sources that it needs. */
    private static void offerToCompiler(Job job, Refreshed result, List<TestFile> files) {
        Disk.emptyFolder(job.work().verifySources());
        Map<Path, TestFile> refreshed = new HashMap<>();
        result.files.forEach(file -> refreshed.put(file.file, file));
        for (TestFile file : files) {
            offer(job, file, compilable(file));
            for (List<Path> needed : file.needs) {
                TestFile other = refreshed.get(needed.get(0));
                if (other == null || other.action != Action.DELETE) {
                    Path text = other == null ? needed.get(0) : compilable(other);
                    Disk.copy(text, job.offeredSources().resolve(needed.get(1)));
                }
            }
        }
    }

    private static Path compilable(TestFile file) {
        if (file.checked != null) {
            return file.checked;
        }
        return file.action == Action.WRITE ? file.staged : file.file;
    }

    private static void offer(Job job, TestFile file, Path text) {
        Path offered = job.offeredSources().resolve(file.path());
        Disk.copy(text, offered);
        // Checkstyle's JavadocPackage wants it beside each file, and its annotations bear on null checks.
        Path packageInfo = file.file.resolveSibling("package-info.java");
        if (Files.exists(packageInfo)) {
            Disk.copy(packageInfo, offered.resolveSibling("package-info.java"));
        }
    }

    /** Halves the files until it finds those at fault. */
    private static List<TestFile> sift(Job job, List<TestFile> files, Check check) {
        Optional<String> objection = files.isEmpty() ? Optional.empty() : check.objectionTo(files);
        if (objection.isEmpty()) {
            return new ArrayList<>(files);
        }
        if (files.size() == 1) {
            withhold(job, files.get(0), objection.get());
            return new ArrayList<>();
        }
        List<TestFile> kept = sift(job, files.subList(0, files.size() / 2), check);
        kept.addAll(sift(job, files.subList(files.size() / 2, files.size()), check));
        return kept;
    }

    private static void withhold(Job job, TestFile file, String why) {
        file.withhold(why + " The new text is " + job.display(file.staged) + "; mend it and copy it over.");
    }

    private interface Check {
        Optional<String> objectionTo(List<TestFile> files);
    }
}
