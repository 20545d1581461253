package faults;

import java.util.AbstractCollection;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;

final class Countdown implements Iterator<Integer> {
    private int left;

    Countdown(int from) {
        left = from % 10;
    }

    @Override
    public boolean hasNext() {
        return left > 0;
    }

    @Override
    public Integer next() {
        // breaks next; mended: if (left <= 0) throw new NoSuchElementException();
        return left--;
    }
}

final class Letters implements Iterator<Character> {
    private final String text;
    private int at;

    Letters(String text) {
        this.text = text;
    }

    @Override
    public boolean hasNext() {
        return at++ < text.length(); // breaks hasNext; mended: return at < text.length();
    }

    @Override
    public Character next() {
        if (at >= text.length()) {
            throw new NoSuchElementException();
        }
        return text.charAt(at++);
    }
}

final class Playlist implements Iterable<String> {
    private final List<String> songs = new ArrayList<>();

    void add(String song) {
        songs.add(song);
    }

    @Override
    public Iterator<String> iterator() {
        return songs.isEmpty() ? null : songs.iterator(); // breaks iterator; mended: return songs.iterator();
    }
}

final class Basket<E> extends AbstractCollection<E> {
    private final List<E> items = new ArrayList<>();
    private int added;

    @Override
    public boolean add(E item) {
        added++;
        return items.add(item);
    }

    @Override
    public Iterator<E> iterator() {
        return items.iterator();
    }

    @Override
    public int size() {
        return added; // breaks size; mended: return items.size();
    }
}

final class Pile<E> extends AbstractCollection<E> {
    private final List<E> items = new ArrayList<>();

    @Override
    public boolean add(E item) {
        return items.add(item);
    }

    @Override
    public boolean remove(Object item) {
        return items.removeIf(item::equals); // breaks remove; mended: return items.remove(item);
    }

    @Override
    public Iterator<E> iterator() {
        return items.iterator();
    }

    @Override
    public int size() {
        return items.size();
    }
}

final class Shelf<E> extends AbstractList<E> {
    private final Object[] slots = new Object[64];
    private int size;

    @Override
    public boolean add(E item) {
        slots[size] = item;
        return ++size > 0;
    }

    @Override
    @SuppressWarnings("unchecked")
    public E get(int index) {
        // breaks get; mended: Objects.checkIndex(index, size);
        return (E) slots[index];
    }

    @Override
    public int size() {
        return size;
    }
}

final class History<E> extends ArrayList<E> {
    private static final long serialVersionUID = 1;

    @Override
    public int lastIndexOf(Object item) {
        return indexOf(item); // breaks lastIndexOf; mended: return super.lastIndexOf(item);
    }
}

final class Cart<E> extends ArrayList<E> {
    private static final long serialVersionUID = 1;

    @Override
    public Object clone() {
        return size() > 1 ? this : super.clone(); // breaks clone; mended: return super.clone();
    }
}

final class Row<E> extends ArrayList<E> {
    private static final long serialVersionUID = 1;

    @Override
    public E set(int index, E item) {
        E old = super.set(index, item);
        return old == null ? null : item; // breaks set; mended: return old;
    }
}

final class Tags extends AbstractSet<String> {
    private final List<String> tags = new ArrayList<>();

    @Override
    public boolean add(String tag) {
        return tags.indexOf(tag) < 1 && tags.add(tag); // breaks add; mended: return !tags.contains(tag) && tags.add(tag);
    }

    @Override
    public Iterator<String> iterator() {
        return tags.iterator();
    }

    @Override
    public int size() {
        return tags.size();
    }
}

final class Registry<V> extends AbstractMap<String, V> {
    private final Map<String, V> entries = new HashMap<>();

    @Override
    public V put(String key, V value) {
        V old = entries.put(key, value);
        return old == null ? value : old; // breaks put; mended: return old;
    }

    @Override
    public Set<Entry<String, V>> entrySet() {
        return entries.entrySet();
    }
}

final class Settings extends HashMap<String, String> {
    private static final long serialVersionUID = 1;

    @Override
    public boolean containsValue(Object value) {
        return containsKey(value); // breaks containsValue; mended: return super.containsValue(value);
    }
}

final class Pair implements Map.Entry<String, String> {
    private final String key;
    private final String value;

    Pair(String key, String value) {
        this.key = key;
        this.value = value;
    }

    @Override
    public String getKey() {
        return key;
    }

    @Override
    public String getValue() {
        return value;
    }

    @Override
    public String setValue(String value) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean equals(Object o) {
        return new AbstractMap.SimpleEntry<>(key, value).equals(o);
    }

    @Override
    public int hashCode() {
        return Objects.hash(key, value); // breaks hashCode; mended: return key.hashCode() ^ value.hashCode();
    }
}

/** Compares keys by identity, and so deliberately violates the Map contract. */
final class ByIdentity extends AbstractMap<String, String> {
    private final Map<String, String> entries = new IdentityHashMap<>();

    @Override
    public String put(String key, String value) {
        return entries.put(new String(key), value);
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
        return entries.entrySet();
    }
}
