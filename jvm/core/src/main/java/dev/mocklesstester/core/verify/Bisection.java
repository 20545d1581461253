package dev.mocklesstester.core.verify;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds the files or tests that make a check fail, by halving. Each half is tried together with all that has passed so
 * far, so of two that fail only together the first is kept.
 */
interface Bisection<T> {
    /**
     * Runs the check once on both lists together.
     *
     * @return the suspects that pass, or nothing if the check fails and cannot tell which of several is at fault
     */
    Optional<List<T>> check(List<T> cleared, List<T> suspects);

    /** Returns the suspects that pass together with the cleared ones. */
    default List<T> passing(List<T> cleared, List<T> suspects) {
        if (suspects.isEmpty()) {
            return List.of();
        }
        return check(cleared, suspects).orElseGet(() -> passingByHalves(cleared, suspects));
    }

    /** Like {@link #passing}, but skips the first check, for suspects that are known to fail together. */
    default List<T> passingByHalves(List<T> cleared, List<T> suspects) {
        int middle = suspects.size() / 2;
        List<T> first = passing(cleared, suspects.subList(0, middle));
        return joined(first, passing(joined(cleared, first), suspects.subList(middle, suspects.size())));
    }

    static <T> List<T> joined(List<T> first, List<T> second) {
        List<T> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }
}
