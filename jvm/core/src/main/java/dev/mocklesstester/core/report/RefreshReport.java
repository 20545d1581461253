package dev.mocklesstester.core.report;

import static dev.mocklesstester.core.report.MarkdownText.code;
import static dev.mocklesstester.core.report.MarkdownText.prose;

import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.ChangeSet;
import dev.mocklesstester.core.engine.Refreshed;
import dev.mocklesstester.core.engine.Refreshed.Action;
import dev.mocklesstester.core.engine.Refreshed.Change;
import dev.mocklesstester.core.engine.Refreshed.Remark;
import dev.mocklesstester.core.engine.Refreshed.TestFile;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.verify.Verdicts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** What {@code refresh} did and found: on the console, in Markdown, and in a dry run as a patch. */
public final class RefreshReport {
    private static final int MOST_ITEMS = 25;

    private final Job job;
    private final Console console;
    private final List<TestFile> files;
    private final List<String> markdown = new ArrayList<>();

    private RefreshReport(Job job, Refreshed result) {
        this.job = job;
        this.console = job.console();
        this.files = result.files;
    }

    public static void write(Job job, Verdicts verdicts) {
        Refreshed result = Refreshed.read(job.work());
        for (ChangeSet.Change change : verdicts.changes()) {
            verdicts.objectionTo(change).ifPresent(why -> result.files.stream()
                    .filter(file -> file.file.equals(change.file))
                    .forEach(file -> file.withhold(why.reason + " " + nextStep(job, change, why))));
        }
        result.save(job.work());
        verdicts.notes.forEach(job.console()::warn);
        RefreshReport report = new RefreshReport(job, result);
        Path folder = Refreshed.folder(job.work());
        report.remarks("Repaired", file -> file.repaired, job.console()::info);
        report.remarks("Removed, as they no longer compile", file -> file.removed, job.console()::info);
        report.remarks("To be removed, as they no longer compile", file -> file.toRemove, job.console()::warn);
        report.changes();
        report.remarks("Left for you", file -> file.left, job.console()::warn);
        String outcome = report.outcome();
        job.console().info("\n" + outcome);
        report.markdown.add(
                0,
                "## MocklessTester refresh of " + code(job.project().name) + "\n\n"
                        + prose(job.tool().spell(outcome)));
        Disk.writeText(folder.resolve("summary.md"), String.join("\n", report.markdown) + "\n");
        if (job.options().get(Option.DRY_RUN) && report.count(Action.KEEP) < result.files.size()) {
            Path patch = folder.resolve("tests.patch");
            Patch.write(patch, job.buildRoot(), verdicts.verified());
            job.console()
                    .info("To make these changes, run in " + job.buildRoot() + ": git apply " + job.display(patch));
        }
    }

    /** Returns the advice for a withheld file. A rejection's own advice is about new tests, so it is replaced. */
    private static String nextStep(Job job, ChangeSet.Change change, Skip why) {
        if (why.code == SkipCode.NOT_VERIFIED || why.code == SkipCode.DESTINATION_CHANGED) {
            return why.nextStep;
        }
        return "The new text is " + job.display(change.staged) + "; fix it and copy it over.";
    }

    private void remarks(String title, Function<TestFile, List<Remark>> part, Consumer<String> log) {
        List<Item> items = new ArrayList<>();
        for (TestFile file : files) {
            for (Remark remark : part.apply(file)) {
                String name = file.testClass + (remark.member == null ? "" : "#" + remark.member);
                String text = remark.text.replaceAll("\\s+", " ");
                items.add(new Item(name + ": " + text, code(name) + ": " + prose(text)));
            }
        }
        section(title, items, log);
    }

    private void changes() {
        List<Item> items = new ArrayList<>();
        for (TestFile file : files) {
            for (Change change : file.changes) {
                String name = file.testClass + "#" + change.test;
                String subject = (change.expression == null ? "the test" : Wording.excerpt(change.expression))
                        + (change.row == null ? "" : " for the row " + Wording.excerpt(change.row));
                String fate = fate(file, change);
                items.add(new Item(
                        name + fate + "\n    " + subject + "\n      was: " + line(change.before) + "\n      now: "
                                + line(change.after),
                        code(name) + fate + ": " + code(subject) + " was " + code(change.before) + ", and is now "
                                + code(change.after)));
            }
        }
        section("Behaviour changes", items, isAccepting() ? console::info : console::warn);
    }

    private String fate(TestFile file, Change change) {
        if (isAccepting() && file.action != Action.KEEP) {
            return change.canBeUpdated ? " (updated)" : change.row == null ? " (removed)" : " (row removed)";
        }
        return change.canBeUpdated
                ? ""
                : " (cannot be updated, so accepting removes " + (change.row == null ? "it)" : "the row)");
    }

    private void section(String title, List<Item> items, Consumer<String> log) {
        if (items.isEmpty()) {
            return;
        }
        console.info("");
        log.accept(title + ":");
        markdown.add("\n### " + title + "\n");
        for (Item item : items.subList(0, Math.min(items.size(), MOST_ITEMS))) {
            log.accept("  " + item.plain);
            markdown.add("- " + item.markdown);
        }
        if (items.size() > MOST_ITEMS) {
            String more = (items.size() - MOST_ITEMS) + " more in ";
            log.accept("  ... and " + more + job.display(Refreshed.file(job.work())));
            markdown.add("- and " + more + "`result.json`");
        }
    }

    private String outcome() {
        if (files.isEmpty()) {
            return job.options().get(Option.CLASSES).isEmpty()
                            && job.options().get(Option.EXCLUDE).isEmpty()
                    ? "There are no generated tests to refresh."
                    : "No generated tests are for the classes that {option:classes} and {option:exclude} select.";
        }
        long failing = files.stream()
                .filter(file -> !isAccepting() || file.action == Action.KEEP)
                .mapToLong(file -> file.changes.stream()
                        .map(change -> change.test)
                        .distinct()
                        .count())
                .sum();
        long open = files.stream().filter(file -> !file.left.isEmpty()).count();
        long broken = files.stream().filter(file -> !file.toRemove.isEmpty()).count();
        List<String> sentences = new ArrayList<>();
        sentences.add("Checked "
                + Wording.count(files.stream().mapToInt(file -> file.tests).sum(), "generated test") + " in "
                + Wording.count(files.size(), "file") + ".");
        if (count(Action.KEEP) < files.size()) {
            boolean isDryRun = job.options().get(Option.DRY_RUN);
            String changed =
                    (isDryRun ? "Dry run: would change " : "Changed ") + Wording.count(count(Action.WRITE), "file");
            String deleted = (isDryRun ? " and delete " : " and deleted ") + count(Action.DELETE);
            sentences.add(changed + (count(Action.DELETE) == 0 ? "" : deleted) + ".");
        } else if (failing + open + broken == 0) {
            sentences.add("All are up to date.");
        }
        if (open > 0) {
            sentences.add(Wording.count(open, "file") + (open == 1 ? " needs" : " need") + " fixing by hand.");
        }
        if (broken > 0) {
            sentences.add("\n" + Wording.count(broken, "file") + (broken == 1 ? " does" : " do")
                    + " not compile, and nothing was removed. To remove what is listed, run again with"
                    + " {option:accept=true}.");
        }
        if (failing > 0 && !isAccepting()) {
            sentences.add("\n" + Wording.count(failing, "test") + (failing == 1 ? " fails" : " fail")
                    + " on changed behaviour. If the"
                    + " change is meant, run again with {option:accept=true}; otherwise fix the code.");
        }
        return String.join(" ", sentences).replace(" \n", "\n");
    }

    private long count(Action action) {
        return files.stream().filter(file -> file.action == action).count();
    }

    private boolean isAccepting() {
        return job.options().get(Option.ACCEPT);
    }

    /** Puts a value on one line. Other spaces are kept, since they may be all that has changed. */
    private static String line(String value) {
        return value.replaceAll("\\s*\\R\\s*", " ").replaceAll("\\p{Cntrl}", " ");
    }

    private static final class Item {
        final String plain;
        final String markdown;

        Item(String plain, String markdown) {
            this.plain = plain;
            this.markdown = markdown;
        }
    }
}
