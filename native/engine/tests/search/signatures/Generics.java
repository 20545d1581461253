package signatures;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

@SuppressWarnings({"rawtypes", "unchecked"})
public class Generics<T extends Comparable<? super T>> {
    public T best;
    private final List<T> items = new ArrayList<>();

    public Generics() {}

    public <S extends T> Generics(S first) {
        items.add(first);
    }

    public int addAll(Collection<? extends T> more) {
        items.addAll(more);
        return items.size() > 1 ? 2 : 1;
    }

    public int drainTo(Collection<? super T> sink) {
        return sink.addAll(items) ? 1 : 0;
    }

    public List<? extends T> view() {
        return items;
    }

    public Generics<?> unknown() {
        return this;
    }

    public Generics raw() {
        return this;
    }

    public int beats(Generics<T> other) {
        return best.compareTo(other.best) > 0 ? 1 : 0;
    }

    public T first(Comparator<? super T> order) {
        items.sort(order);
        return items.get(0);
    }

    public static int rawSize(List list, Map map) {
        return list.size() > map.size() ? 1 : 0;
    }

    public static <E extends Enum<E>> int constants(Class<E> type, E one) {
        return type.getEnumConstants().length + one.ordinal();
    }

    public static <N extends Number & Comparable<N>> N larger(N a, N b) {
        return a.compareTo(b) > 0 ? a : b;
    }

    public static <C extends CharSequence & Serializable> int lengths(C[] texts) {
        return texts.length > 1 ? texts[1].length() : -1;
    }

    public static <K, V extends List<? extends K>> int nested(Map<K, V> map) {
        return map.isEmpty() ? 0 : map.values().iterator().next().size();
    }

    public static int lists(List<String>[] lists) {
        return lists.length > 0 ? lists[0].size() : -1;
    }

    public static <R> R cast(Object value) {
        return (R) value;
    }

    public static <R> List<R> none() {
        return new ArrayList<>();
    }

    public static <X extends Exception> int raise(X problem, boolean really) throws X {
        if (really && problem != null) {
            throw problem;
        }
        return 0;
    }

    public static int typed(Class<? extends Number> type, List<? super Integer> sink) {
        sink.add(1);
        return type == Integer.class ? 1 : 0;
    }

    public static <B extends Chain<B>> int links(B chain) {
        return chain.link().link().count;
    }

    public static int anyLinks(Chain<?> chain) {
        return chain.count > 1 ? 1 : 0;
    }

    public static <A> int same(List<A> left, List<A> right) {
        return left.size() == right.size() ? 1 : 0;
    }

    public abstract static class Chain<S extends Chain<S>> {
        int count;

        public S link() {
            count++;
            return (S) this;
        }
    }

    public static class Rope extends Chain<Rope> {}
}
