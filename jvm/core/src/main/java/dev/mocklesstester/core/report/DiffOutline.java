package dev.mocklesstester.core.report;

import dev.mocklesstester.core.Wording;
import dev.mocklesstester.core.engine.Compared;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.options.Option;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One module's result of {@code diff}, grouped and worded once for the console, the Markdown and the page. */
final class DiffOutline {
    final String module;
    final String headline;
    /** The differences, by the changed lines that cause them. Groups with a new crash come first. */
    final List<Group> groups = new ArrayList<>();
    /** What else there is to say. No section is empty. */
    final List<Section> sections = new ArrayList<>();

    private final transient Job job;
    final transient Compared result;

    DiffOutline(Job job, Compared result) {
        this.job = job;
        this.result = result;
        this.module = job.project().name;
        this.headline = headline();
        Map<List<Integer>, Group> byCause = new LinkedHashMap<>();
        for (Compared.Difference difference : result.differences) {
            byCause.computeIfAbsent(difference.changes, this::group).examples.add(new Example(difference));
        }
        groups.addAll(byCause.values());
        changes("Changed lines that were run, with no difference seen", Compared.Status.NO_DIFFERENCE_SEEN);
        changes("Changed lines that were never reached", Compared.Status.NOT_REACHED);
        changes("New code that no call of both versions leads to", Compared.Status.NOT_COMPARED);
        section("Changes to the API", result.apiChanges.stream().map(text -> new Item(null, text)));
        section(
                "Changed classes that there was no time for",
                result.left.stream().map(name -> new Item(name, "")));
        section(
                "Notes",
                result.notes.stream().map(text -> new Item(null, job.tool().spell(text))));
    }

    long crashes() {
        return result.differences.stream()
                .filter(it -> it.kind == Compared.Kind.NEW_CRASH)
                .count();
    }

    /** Gives the source file of a change, if it is known and is there. */
    Optional<Path> sourceOf(Compared.Change change) {
        return Optional.ofNullable(change.file)
                .map(job.project().baseDir::resolve)
                .filter(Files::isRegularFile);
    }

    private String headline() {
        int found = result.differences.size();
        if (found > 0) {
            return Wording.count(found, "difference") + " from " + result.before
                    + (crashes() == 0 ? "" : ", with " + crashes() + (crashes() == 1 ? " new crash" : " new crashes"))
                    + ".";
        }
        if (result.changes.isEmpty() && result.left.isEmpty() && result.apiChanges.isEmpty()) {
            boolean selects = !job.options().get(Option.CLASSES).isEmpty()
                    || !job.options().get(Option.EXCLUDE).isEmpty();
            return "The compiled code" + (selects ? " of the selected classes" : "") + " is the same as in "
                    + result.before + ".";
        }
        return "No difference from " + result.before + " was seen. That is no proof that there is none.";
    }

    private Group group(List<Integer> positions) {
        Group group = new Group();
        positions.stream()
                .map(result.changes::get)
                .map(this::placeOf)
                .distinct()
                .forEach(group.causes::add);
        return group;
    }

    /** A lambda and the statement around it are two changes in one place, which is listed once. */
    private void changes(String title, Compared.Status status) {
        Map<String, Long> runs = new LinkedHashMap<>();
        result.changes.stream()
                .filter(it -> it.status == status)
                .forEach(change -> runs.merge(placeOf(change), change.runs, Math::min));
        boolean wasRun = status == Compared.Status.NO_DIFFERENCE_SEEN;
        section(
                title,
                runs.entrySet().stream()
                        .map(it -> new Item(it.getKey(), wasRun ? "in " + Wording.count(it.getValue(), "run") : "")));
    }

    private void section(String title, Stream<Item> items) {
        Section section = new Section(title, items.collect(Collectors.toList()));
        if (!section.items.isEmpty()) {
            sections.add(section);
        }
    }

    private String placeOf(Compared.Change change) {
        String member = change.className + (change.method == null ? "" : "#" + change.method);
        if (change.file == null) {
            return member;
        }
        String lines = change.firstLine == null ? "" : ":" + change.firstLine;
        if (change.firstLine != null && change.lastLine != null && change.lastLine > change.firstLine) {
            lines += "-" + change.lastLine;
        }
        String file = sourceOf(change).map(job::display).orElse(change.file);
        return file + lines + (change.method == null ? "" : " (" + change.method + ")");
    }

    static final class Group {
        /** The changed lines. There are none if the engine could not tell which they are. */
        final List<String> causes = new ArrayList<>();

        final List<Example> examples = new ArrayList<>();
    }

    static final class Example {
        final String title;
        final String subject;
        final Compared.Difference difference;
        final boolean isCrash;

        Example(Compared.Difference difference) {
            this.difference = difference;
            this.title = titleOf(difference.kind) + (difference.isPublic ? "" : " (not public)");
            this.subject = difference.className + "#" + difference.method;
            this.isCrash = difference.kind == Compared.Kind.NEW_CRASH;
        }

        private static String titleOf(Compared.Kind kind) {
            switch (kind) {
                case NEW_CRASH:
                    return "New crash";
                case EXCEPTION:
                    return "Changed exception";
                case RESULT:
                    return "Changed result";
                case STATE:
                    return "Changed state";
                case COLLABORATOR:
                    return "Changed call to a collaborator";
                default:
                    return "Fixed crash";
            }
        }
    }

    static final class Section {
        final String title;
        final List<Item> items;

        Section(String title, List<Item> items) {
            this.title = title;
            this.items = items;
        }
    }

    static final class Item {
        /** A place in the code, or null if the item is only a sentence. */
        final String place;

        final String text;

        Item(String place, String text) {
            this.place = place;
            this.text = text;
        }
    }
}
