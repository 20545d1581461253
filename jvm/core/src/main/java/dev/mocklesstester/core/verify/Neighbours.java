package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.engine.Generation.StagedFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Chooses the existing test classes to run together with ours. Any test in the same JVM could be disturbed, so a quick
 * suite runs whole. Of a slow one, those nearest to the tested classes run, as many as fit the time.
 */
final class Neighbours {
    private static final double SECONDS = 30;

    /** They run twice in each round, and there must be time for a second round after a test has been dropped. */
    private static final double SHARE_OF_TIME_LEFT = 0.2;

    private Neighbours() {}

    static SortedSet<String> of(List<StagedFile> files, Map<String, Double> secondsByClass, double secondsLeft) {
        NavigableSet<String> ours = new TreeSet<>();
        files.forEach(file -> ours.add(file.testClass));
        List<String> nearestFirst = new ArrayList<>(secondsByClass.keySet());
        // An earlier version of a staged file is replaced by it.
        nearestFirst.removeIf(ours::contains);
        Comparator<String> byNearness = Comparator.comparing(name -> nearness(name, ours));
        nearestFirst.sort(byNearness.reversed().thenComparing(secondsByClass::get));
        SortedSet<String> chosen = new TreeSet<>();
        double left = Math.min(SECONDS, secondsLeft * SHARE_OF_TIME_LEFT);
        for (String name : nearestFirst) {
            if (secondsByClass.get(name) <= left) {
                left -= secondsByClass.get(name);
                chosen.add(name);
            }
        }
        return chosen;
    }

    /** The longest start shared with one of our names: {@code FooTest} first, then its package, then the parent. */
    private static int nearness(String name, NavigableSet<String> ours) {
        int longest = 0;
        // In sorted order, the name that shares most is next to it.
        for (String other : Arrays.asList(ours.floor(name), ours.ceiling(name))) {
            while (other != null && longest < name.length() && other.regionMatches(0, name, 0, longest + 1)) {
                longest++;
            }
        }
        return longest;
    }
}
