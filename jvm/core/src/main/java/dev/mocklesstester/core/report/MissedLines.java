package dev.mocklesstester.core.report;

import com.google.gson.annotations.SerializedName;
import dev.mocklesstester.core.engine.Generation.ClassResult;
import dev.mocklesstester.core.engine.Generation.Gap;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Sorts the lines that no test covers by their cause, and picks out those that have changed. */
final class MissedLines {
    /** These codes say nothing about the lines that the search has reached, and for which no test was written. */
    private static final Set<SkipCode> SAY_NOTHING =
            EnumSet.of(SkipCode.UNCHANGED, SkipCode.ALREADY_COVERED, SkipCode.NOTHING_NEW);

    private final SortedMap<String, Cause> byCode = new TreeMap<>();
    private final List<Lines> changed = new ArrayList<>();

    void add(ClassResult result, ClassReport entry, Coverage coverage) {
        Lines changedHere = new Lines(entry.name);
        SortedMap<String, Place> places = new TreeMap<>();
        coverage.missedLinesOf(entry.name).forEach((line, method) -> {
            Gap gap = gapOf(method, result, entry);
            places.computeIfAbsent(gap.code, code -> new Place(entry.name, gap))
                    .lines
                    .add(line);
            if (result.changedLines.stream().anyMatch(range -> range[0] <= line && line <= range[1])) {
                changedHere.lines.add(line);
            }
        });
        places.forEach((code, place) -> byCode.computeIfAbsent(code, Cause::new).add(place));
        if (!changedHere.lines.isEmpty()) {
            changed.add(changedHere);
        }
    }

    /** Gives the causes, that with the most lines first. */
    List<Cause> causes() {
        return ranked(byCode);
    }

    List<Lines> changed() {
        changed.sort(Comparator.comparing(lines -> lines.name));
        return changed;
    }

    /** Joins the causes of several modules. */
    static List<Cause> join(List<Cause> causes) {
        SortedMap<String, Cause> byCode = new TreeMap<>();
        causes.forEach(cause -> cause.classes.forEach(byCode.computeIfAbsent(cause.code, Cause::new)::add));
        return ranked(byCode);
    }

    private static List<Cause> ranked(Map<String, Cause> byCode) {
        List<Cause> causes = new ArrayList<>(byCode.values());
        causes.sort(Comparator.comparing(cause -> -cause.lines));
        causes.forEach(cause -> cause.classes.sort(Comparator.comparing(place -> -place.lines.size())));
        return causes;
    }

    /** Prefers what the engine says of the method to what it says of the class. */
    private static Gap gapOf(String method, ClassResult result, ClassReport entry) {
        for (Gap gap : result.gaps) {
            if (gap.methods.contains(method)) {
                return gap;
            }
        }
        for (Gap gap : result.gaps) {
            if (gap.methods.isEmpty()
                    && SAY_NOTHING.stream().noneMatch(code -> code.toString().equals(gap.code))) {
                return gap;
            }
        }
        Skip skip = entry.skipped;
        if (skip != null && !SAY_NOTHING.contains(skip.code)) {
            return gap(skip.code.toString(), skip.reason, skip.nextStep);
        }
        return gap(
                "no-good-test",
                "they can be reached, but no test of them was worth keeping, or held up when it was run again.",
                "Let a result or a getter show what they do. The class's notes in the report name the tests that were"
                        + " dropped.");
    }

    private static Gap gap(String code, String reason, String nextStep) {
        Gap gap = new Gap();
        gap.code = code;
        gap.reason = reason;
        gap.nextStep = nextStep;
        return gap;
    }

    static final class Cause {
        final String code;
        int lines;
        final List<Place> classes = new ArrayList<>();

        Cause(String code) {
            this.code = code;
        }

        void add(Place place) {
            classes.add(place);
            lines += place.lines.size();
        }

        /** The class with the most lines, whose reason and next step stand for all. */
        Place first() {
            return classes.get(0);
        }

        String others() {
            return classes.size() > 1 ? " and " + (classes.size() - 1) + " more" : "";
        }
    }

    /** Some lines of one class. */
    static class Lines {
        @SerializedName("class")
        final String name;

        final List<Integer> lines = new ArrayList<>();

        Lines(String name) {
            this.name = name;
        }

        /** Writes the lines as in "3, 7-9". */
        String ranges() {
            List<int[]> ranges = new ArrayList<>();
            for (int line : lines) {
                if (ranges.isEmpty() || ranges.get(ranges.size() - 1)[1] != line - 1) {
                    ranges.add(new int[] {line, line});
                }
                ranges.get(ranges.size() - 1)[1] = line;
            }
            return ranges.stream()
                    .map(range -> range[0] + (range[1] > range[0] ? "-" + range[1] : ""))
                    .collect(Collectors.joining(", "));
        }

        static int count(List<Lines> all) {
            return all.stream().mapToInt(each -> each.lines.size()).sum();
        }
    }

    /** The lines that one cause keeps uncovered in one class. */
    static final class Place extends Lines {
        final String reason;
        final String nextStep;

        Place(String name, Gap gap) {
            super(name);
            reason = gap.reason;
            nextStep = gap.nextStep;
        }
    }
}
