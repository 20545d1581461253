package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.engine.Generation.Source;
import dev.mocklesstester.core.engine.Generation.StagedFile;
import dev.mocklesstester.core.job.Deadline;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.verify.Amendments.Cause;
import dev.mocklesstester.core.verify.Amendments.Finals;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Tries the build's style checks on the staged files. It mends what it can, and drops what they still reject. */
public final class StyleReview {
    /** The rules of Checkstyle and PMD that ask for {@code final}. A complaint names them wherever they are configured. */
    private static final Map<Finals, Pattern> RULES = Map.of(
            Finals.LOCALS, Pattern.compile("FinalLocalVariable|LocalVariableCouldBeFinal"),
            Finals.PARAMETERS, Pattern.compile("FinalParameters|MethodArgumentCouldBeFinal"));

    private final Job job;
    private final Verdicts verdicts;
    private final List<StagedFile> files;
    private final Map<Path, Source> sources = new LinkedHashMap<>();
    private final Map<StagedFile, List<Cause>> causes = new LinkedHashMap<>();
    private final Map<Path, Set<Finals>> finals = new HashMap<>();

    private StyleReview(Job job) {
        this.job = job;
        this.verdicts = Verdicts.read(job.work());
        this.files = verdicts.candidates(job.work());
        files.forEach(file -> file.withShared().forEach(source -> sources.put(source.path, source)));
    }

    public static void run(Job job, List<StyleCheck> checks) {
        StyleReview review = new StyleReview(job);
        for (StyleCheck check : checks) {
            if (review.files.isEmpty() || review.isOutOfTime()) {
                break;
            }
            violationsOf(check, review.sources.keySet(), review.verdicts::note)
                    .forEach(violation -> review.weigh(check, violation));
        }
        review.amend();
        review.verdicts.save(job.work());
        CompileCheck.offer(job, review.verdicts.candidates(job.work()));
    }

    /**
     * For files that are not to be amended: the first objection to each, as the end of a sentence.
     *
     * @param sources those that were offered, relative to their source root
     * @param notes is told of each check that fails without them too
     */
    public static Map<Path, String> objections(
            List<StyleCheck> checks, Collection<Path> sources, Consumer<String> notes) {
        Map<Path, String> objections = new TreeMap<>();
        for (StyleCheck check : checks) {
            violationsOf(check, sources, notes)
                    .forEach(violation -> objections.putIfAbsent(violation.source, reason(check, violation)));
        }
        return objections;
    }

    private static List<Violation> violationsOf(StyleCheck check, Collection<Path> sources, Consumer<String> notes) {
        Optional<String> complaint = check.complaint();
        if (complaint.isEmpty()) {
            return List.of();
        }
        if (check.failsAlready()) {
            notes.accept(
                    "The check " + check.name() + " fails without the new tests too, so they were not held to it.");
            return List.of();
        }
        List<Violation> violations = Violation.in(complaint.get(), sources);
        if (violations.isEmpty()) {
            sources.forEach(source -> violations.add(Violation.ofWholeFile(source, complaint.get())));
        }
        return violations;
    }

    private static String reason(StyleCheck check, Violation violation) {
        return "the build's check " + check.name() + " rejects it: " + violation.text;
    }

    private boolean isOutOfTime() {
        if (!Deadline.of(job.work()).hasPassed()) {
            return false;
        }
        verdicts.withholdUnchecked(files, Deadline.skip());
        return true;
    }

    private void weigh(StyleCheck check, Violation violation) {
        Source source = sources.get(violation.source);
        boolean isFakeOfTheProject = !(source instanceof StagedFile) && source.replaces != null;
        if (isFakeOfTheProject || asksForFinal(violation)) {
            return;
        }
        for (StagedFile file : files) {
            boolean isAbout = file.withShared().stream().anyMatch(part -> part.path.equals(violation.source));
            // The formatter has not seen a file that the compiler just cost a test. The next round checks it again.
            boolean isPremature = violation.line == Violation.NO_LINE && verdicts.isAmended(file);
            if (isAbout && !isPremature) {
                Skip why = new Skip(
                        SkipCode.REJECTED_BY_CHECK,
                        reason(check, violation),
                        "The file is " + job.display(job.work().staged().resolve(file.path))
                                + ". Mend it and copy it over, or relax that rule for generated tests.");
                causes.computeIfAbsent(file, key -> new ArrayList<>()).add(Cause.of(violation, file, why));
            }
        }
    }

    /** Notes the wish, unless it has been met before and so cannot be. */
    private boolean asksForFinal(Violation violation) {
        for (Finals kind : Finals.values()) {
            if (RULES.get(kind).matcher(violation.text).find()
                    && !verdicts.haveRun()
                    && !verdicts.finalsOf(violation.source).contains(kind)) {
                finals.computeIfAbsent(violation.source, key -> EnumSet.noneOf(Finals.class))
                        .add(kind);
                return true;
            }
        }
        return false;
    }

    /** Tests go first, while the lines are still those that the checks named. */
    private void amend() {
        Amendments amendments = new Amendments(job, verdicts);
        causes.forEach(amendments::drop);
        finals.forEach((path, kinds) -> {
            amendments.makeFinal(sources.get(path), kinds);
            verdicts.finalsOf(path).addAll(kinds);
        });
        for (StagedFile file : files) {
            if (file.withShared().stream().anyMatch(source -> finals.containsKey(source.path))) {
                verdicts.noteAmended(file);
            }
        }
        verdicts.endRound(files);
    }
}
