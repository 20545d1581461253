package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.engine.ChangeSet.Change;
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

    /** The chosen classes may take this part of the time left, since they run in two orders and may be run again. */
    private static final double SHARE_OF_TIME_LEFT = 0.2;

    private Neighbours() {}

    static SortedSet<String> of(List<Change> files, Map<String, Double> secondsByClass, double secondsLeft) {
        NavigableSet<String> ours = new TreeSet<>();
        files.forEach(file -> ours.add(file.testClass));
        List<String> nearestFirst = new ArrayList<>(secondsByClass.keySet());
        // Leave out the earlier version of a staged class, since the staged one replaces it.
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

    /** Returns the longest prefix shared with one of our classes, so {@code FooTest} is nearest, then its package. */
    private static int nearness(String name, NavigableSet<String> ours) {
        int longest = 0;
        // The name with the longest shared prefix is always next to this one in sorted order.
        for (String other : Arrays.asList(ours.floor(name), ours.ceiling(name))) {
            while (other != null && longest < name.length() && other.regionMatches(0, name, 0, longest + 1)) {
                longest++;
            }
        }
        return longest;
    }
}
