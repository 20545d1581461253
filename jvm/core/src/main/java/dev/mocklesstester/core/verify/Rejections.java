package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Store;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The files that the build has rejected, so that it need not do so each night. They are kept with a cached baseline,
 * and so are tried again after any change to the code, the tests or the runner's settings.
 */
final class Rejections {
    private static final Store<Rejections> STORE = Store.ofCache("rejections", 1, Rejections.class);
    private static final String FILE = "withheld.rejections";

    private static final List<String> BUILD_FILES = List.of("pom.xml", "build.gradle", "build.gradle.kts");

    private final SortedMap<String, Skip> byDigest = new TreeMap<>();

    /** Withholds each staged file that an earlier run saw the build reject with exactly the same content. */
    static void recall(Job job, Verdicts verdicts) {
        List<Change> files = verdicts.candidates();
        files.forEach(file -> verdicts.of(file).digest = digest(job, file));
        Rejections known = Optional.ofNullable(Baseline.read(job.work()).cacheEntry)
                .flatMap(entry -> STORE.load(entry.resolve(FILE), job.console()::warn))
                .orElseGet(Rejections::new);
        for (Change file : files) {
            Skip why = known.byDigest.get(verdicts.of(file).digest);
            if (why != null) {
                verdicts.withhold(file, why);
            }
        }
    }

    static void remember(Job job, Path baselineEntry, Verdicts verdicts) {
        Path path = baselineEntry.resolve(FILE);
        String note = " Nothing has changed since a run found that; to try it again all the same, delete ";
        Rejections now = new Rejections();
        for (Change file : verdicts.changes()) {
            verdicts.objectionTo(file)
                    .filter(why -> why.code.isLastingRejection())
                    .ifPresent(why -> {
                        String nextStep = why.nextStep.contains(note)
                                ? why.nextStep
                                : why.nextStep + note + job.display(path) + ".";
                        now.byDigest.put(verdicts.of(file).digest, new Skip(why.code, why.reason, nextStep));
                    });
        }
        if (!now.byDigest.isEmpty()) {
            STORE.save(path, now);
        }
    }

    private static String digest(Job job, Change file) {
        Digest digest = new Digest().add(job.project().compilerArgs.toString());
        file.sources().forEach(source -> digest.add(Digest.of(Disk.read(source.staged))));
        for (Path folder : List.of(job.buildRoot(), job.project().baseDir)) {
            BUILD_FILES.stream()
                    .map(folder::resolve)
                    .filter(Files::isRegularFile)
                    .forEach(build -> digest.add(Digest.of(Disk.read(build))));
        }
        return digest.hex();
    }
}
