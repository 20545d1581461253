package generics;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Wildcards, and a bound that refers to itself. */
public class Ranking<T extends Comparable<? super T>> {
    private final List<T> entries = new ArrayList<>();

    public int addAll(Collection<? extends T> more) {
        entries.addAll(more);
        return entries.size();
    }

    public boolean beats(T challenger) {
        for (T entry : entries) {
            if (entry.compareTo(challenger) >= 0) {
                return false;
            }
        }
        return true;
    }

    public int drainTo(List<? super T> sink) {
        sink.addAll(entries);
        entries.clear();
        return sink.size();
    }

    public static <E extends Enum<E>> String label(E constant) {
        return constant.ordinal() + ":" + constant.name();
    }
}
