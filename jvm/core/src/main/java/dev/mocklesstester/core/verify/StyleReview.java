package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.engine.ChangeSet.Action;
import dev.mocklesstester.core.engine.ChangeSet.Change;
import dev.mocklesstester.core.engine.ChangeSet.Edit;
import dev.mocklesstester.core.job.Deadline;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.verify.Amendments.Cause;
import dev.mocklesstester.core.verify.Amendments.Finals;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Runs the build's style checks on the staged files. It repairs what it can, and drops what they still reject. */
final class StyleReview {
    /** The names of the Checkstyle and PMD rules that ask for {@code final}, as they appear in a complaint. */
    private static final Map<Finals, Pattern> RULES = Map.of(
            Finals.LOCALS, Pattern.compile("FinalLocalVariable|LocalVariableCouldBeFinal"),
            Finals.PARAMETERS, Pattern.compile("FinalParameters|MethodArgumentCouldBeFinal"));

    private final Job job;
    private final Verdicts verdicts;
    private final List<Change> files;
    private final Map<Path, Edit> sources = new LinkedHashMap<>();
    private final Map<Change, List<Cause>> causes = new LinkedHashMap<>();
    private final Map<Path, Set<Finals>> finals = new HashMap<>();

    StyleReview(Job job, Verdicts verdicts) {
        this.job = job;
        this.verdicts = verdicts;
        this.files = verdicts.candidates();
        files.forEach(file -> file.sources().forEach(source -> sources.put(source.path, source)));
    }

    void run(List<StyleCheck> checks) {
        for (StyleCheck check : checks) {
            if (files.isEmpty() || isOutOfTime()) {
                break;
            }
            violationsOf(check).forEach(violation -> assign(check, violation));
        }
        amend();
    }

    private List<Violation> violationsOf(StyleCheck check) {
        Optional<String> complaint = check.complaint();
        if (complaint.isEmpty()) {
            return List.of();
        }
        if (check.failsAlready()) {
            verdicts.notes.add(
                    "The check " + check.name() + " fails without the new tests too, so they were not held to it.");
            return List.of();
        }
        List<Violation> violations = Violation.in(complaint.get(), sources.keySet());
        if (violations.isEmpty()) {
            sources.keySet().forEach(source -> violations.add(Violation.ofWholeFile(source, complaint.get())));
        }
        return violations;
    }

    private boolean isOutOfTime() {
        if (!Deadline.of(job.work()).hasPassed()) {
            return false;
        }
        verdicts.withholdUnchecked(files, Deadline.skip());
        return true;
    }

    /** Makes the violation a reason to drop tests of each file that it concerns, unless it can be repaired. */
    private void assign(StyleCheck check, Violation violation) {
        Edit source = sources.get(violation.source);
        boolean isFakeOfTheProject = !(source instanceof Change) && source.replaces != null;
        boolean isRewritten = source instanceof Change && ((Change) source).action == Action.REWRITE;
        if (isFakeOfTheProject || (!isRewritten && planFinals(violation))) {
            return;
        }
        for (Change file : files) {
            boolean isAbout = file.sources().stream().anyMatch(part -> part.path.equals(violation.source));
            // A file that has just been edited is not formatted yet, so ignore a complaint with no line this round.
            boolean isPremature = violation.line == Violation.NO_LINE && verdicts.of(file).isAmended;
            if (isAbout && !isPremature) {
                Skip why = new Skip(
                        SkipCode.REJECTED_BY_CHECK,
                        "the build's check " + check.name() + " rejects it: " + violation.text,
                        "The file is " + job.display(file.staged)
                                + ". Fix it and copy it over, or relax that rule for generated tests.");
                causes.computeIfAbsent(file, key -> new ArrayList<>()).add(Cause.of(violation, file, why));
            }
        }
    }

    /** Plans to add {@code final} if the violation asks for that. Returns false if not, or if it was tried in vain. */
    private boolean planFinals(Violation violation) {
        for (Finals kind : Finals.values()) {
            if (RULES.get(kind).matcher(violation.text).find()
                    && !verdicts.haveRun
                    && !verdicts.finalsOf(violation.source).contains(kind)) {
                finals.computeIfAbsent(violation.source, key -> EnumSet.noneOf(Finals.class))
                        .add(kind);
                return true;
            }
        }
        return false;
    }

    /** Drops tests before it adds {@code final}, because a cause names a line of the text that the checks saw. */
    private void amend() {
        Amendments amendments = new Amendments(job, verdicts);
        causes.forEach(amendments::drop);
        finals.forEach((path, kinds) -> {
            amendments.makeFinal(sources.get(path), kinds);
            verdicts.finalsOf(path).addAll(kinds);
        });
        for (Change file : files) {
            if (file.sources().stream().anyMatch(source -> finals.containsKey(source.path))) {
                verdicts.of(file).noteAmended();
            }
            verdicts.of(file).isChecked = !verdicts.of(file).isAmended;
        }
    }
}
