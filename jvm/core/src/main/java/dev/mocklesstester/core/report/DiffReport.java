package dev.mocklesstester.core.report;

import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.ChangeSet;
import dev.mocklesstester.core.engine.Compared;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.options.Option;
import dev.mocklesstester.core.verify.Verdicts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What {@code diff} found: on the console, in Markdown and on a page, for each module and for the whole build. */
public final class DiffReport {
    private static final int MOST_ITEMS = 10;
    private static final String PAGE = "index.html";

    private DiffReport() {}

    /** Reports on one module. The engine has printed the examples already, so the console only names them. */
    public static void write(Job job) {
        DiffOutline outline = new DiffOutline(job, Compared.read(job.work()));
        writeFiles(job.work(), job.project().name, Map.of(outline, job));
        Console console = job.console();
        Consumer<String> log = outline.groups.isEmpty() ? console::info : console::warn;
        console.info("");
        log.accept(outline.headline);
        list(outline.groups, DiffReport::line, log);
        for (DiffOutline.Section section : outline.sections) {
            console.info(section.title + ":");
            list(section.items, it -> (Objects.toString(it.place, "") + " " + it.text).strip(), console::info);
        }
        if (!outline.result.left.isEmpty()) {
            console.warn(
                    "To compare all changed classes, raise {option:maxMinutes} or lower {option:secondsPerClass}.");
        }
        if (outline.crashes() > 0) {
            console.info("Each new crash has a failing test in "
                    + job.display(job.work().diff().resolve("tests")));
        }
        if (!job.options().get(Option.ACCEPT)
                && outline.result.differences.stream().anyMatch(it -> it.canBeAccepted)) {
            console.info("If the new behaviour is meant, {option:accept=true} adds its tests to the suite.");
        }
        console.info("Report: " + job.display(job.work().diff().resolve(PAGE)));
    }

    /** Says which tests {@code accept} has added, and why it has not added the others. */
    public static void accepted(Job job, Verdicts verdicts) {
        Console console = job.console();
        boolean isDryRun = job.options().get(Option.DRY_RUN);
        verdicts.notes.forEach(console::warn);
        for (ChangeSet.Change change : verdicts.changes()) {
            Optional<Skip> objection = verdicts.objectionTo(change);
            if (objection.isPresent()) {
                console.warn(job.display(change.file) + " was not written, since " + objection.get().reason + " "
                        + objection.get().nextStep);
                continue;
            }
            console.info((isDryRun ? "Dry run: would add " : "Added ") + Wording.count(change.tests.size(), "test")
                    + " to " + job.display(change.file));
            verdicts.droppedFrom(change)
                    .forEach((test, why) ->
                            console.warn(test + " was not added, since " + why.reason + " " + why.nextStep));
        }
        if (verdicts.changes().isEmpty()) {
            console.info("There is no test to add.");
        }
        if (Compared.read(job.work()).differences.stream().anyMatch(it -> it.kind == Compared.Kind.NEW_CRASH)) {
            console.warn("A new crash is never accepted, since its test fails. Fix the code.");
        }
        if (isDryRun && !verdicts.verified().isEmpty()) {
            Path patch = job.work().diff().resolve("tests.patch");
            Patch.write(patch, job.buildRoot(), verdicts.verified());
            console.info("To add them, run in " + job.buildRoot() + ": git apply " + job.display(patch));
        }
    }

    /**
     * Reports on the whole build after its last module. The parameters are those of {@link BuildReport#finish}.
     *
     * @throws MocklessException if a module with {@code failOnDifferences} has one, or {@code against} fits no module
     */
    public static void finish(Path top, WorkFolder root, List<WorkFolder> modules, Console console) {
        List<Job> jobs = modules.stream()
                .filter(WorkFolder::hasJob)
                .map(work -> Job.load(work, console))
                .collect(Collectors.toList());
        if (jobs.isEmpty()) {
            return;
        }
        Map<DiffOutline, Job> compared = new LinkedHashMap<>();
        jobs.stream()
                .filter(job -> Files.exists(Compared.file(job.work())))
                .map(job -> Map.entry(new DiffOutline(job, Compared.read(job.work())), job))
                .sorted(Comparator.comparing(
                                (Map.Entry<DiffOutline, Job> it) -> it.getKey().crashes() == 0)
                        .thenComparing(it -> it.getKey().groups.isEmpty()))
                .forEach(it -> compared.put(it.getKey(), it.getValue()));
        Job first = jobs.get(0);
        Optional<String> against = first.options().find(Option.AGAINST);
        if (compared.isEmpty() && against.isPresent()) {
            throw new MocklessException("{option:against} is '" + against.get() + "', which has no class in common with"
                    + " any module or dependency. Name an older version of one of those. Of a folder, name the one in"
                    + " which the packages start.");
        }
        writeFiles(root, String.valueOf(top.getFileName()), compared);
        String page = first.display(root.diff().resolve(PAGE));
        if (jobs.size() > 1) {
            first.console().info("Report for the whole build: " + page);
        }
        List<String> failures = new ArrayList<>();
        compared.forEach((outline, job) -> {
            if (job.options().get(Option.FAIL_ON_DIFFERENCES) && !outline.groups.isEmpty()) {
                failures.add(outline.module + ": " + outline.headline);
            }
        });
        if (!failures.isEmpty()) {
            throw new MocklessException(String.join("\n", failures) + "\n{option:failOnDifferences} is set. Fix the"
                    + " code, or run without it if the changes are meant; see " + page);
        }
    }

    private static void writeFiles(WorkFolder work, String title, Map<DiffOutline, Job> modules) {
        DiffMarkdown.write(work.diff().resolve("summary.md"), List.copyOf(modules.keySet()));
        DiffPage.write(work.diff().resolve(PAGE), title, modules);
    }

    private static String line(DiffOutline.Group group) {
        Set<String> examples = new LinkedHashSet<>();
        group.examples.forEach(it -> examples.add(it.title.toLowerCase(Locale.ROOT) + " in " + it.subject));
        return (group.causes.isEmpty() ? "Not traced to a changed line" : Wording.some(group.causes)) + ": "
                + Wording.some(examples);
    }

    private static <T> void list(List<T> items, Function<T, String> line, Consumer<String> log) {
        items.stream().limit(MOST_ITEMS).forEach(item -> log.accept("  " + line.apply(item)));
        if (items.size() > MOST_ITEMS) {
            log.accept("  ... and " + (items.size() - MOST_ITEMS) + " more");
        }
    }
}
