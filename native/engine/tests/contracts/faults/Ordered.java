package faults;

import java.util.AbstractCollection;
import java.util.AbstractQueue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.ListIterator;
import java.util.NoSuchElementException;
import java.util.SortedMap;
import java.util.TreeMap;

final class Line extends AbstractQueue<String> {
    private final LinkedList<String> waiting = new LinkedList<>();

    @Override
    public boolean offer(String name) {
        return waiting.size() < 3 && waiting.add(name);
    }

    @Override
    public String poll() {
        return waiting.pollLast(); // breaks poll; mended: return waiting.pollFirst();
    }

    @Override
    public String peek() {
        return waiting.peekFirst();
    }

    @Override
    public Iterator<String> iterator() {
        return waiting.iterator();
    }

    @Override
    public int size() {
        return waiting.size();
    }
}

final class Trail extends ArrayDeque<String> {
    Trail(String first) {
        add(first);
    }

    @Override
    public void push(String page) {
        addLast(page); // breaks push; mended: addFirst(page);
    }
}

final class Glossary extends TreeMap<String, String> {
    Glossary(String word) {
        put(word, "first");
    }

    @Override
    public SortedMap<String, String> headMap(String to) {
        return headMap(to, true); // breaks headMap; mended: return headMap(to, false);
    }
}

final class Cursor implements ListIterator<Character> {
    private final String text;
    private int at;

    Cursor(String text) {
        this.text = text;
    }

    @Override
    public boolean hasNext() {
        return at < text.length();
    }

    @Override
    public Character next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return text.charAt(at++);
    }

    @Override
    public boolean hasPrevious() {
        return at > 0;
    }

    @Override
    public Character previous() {
        if (!hasPrevious()) {
            throw new NoSuchElementException();
        }
        return text.charAt(--at);
    }

    @Override
    public int nextIndex() {
        return at;
    }

    @Override
    public int previousIndex() {
        return at; // breaks previousIndex; mended: return at - 1;
    }

    @Override
    public void remove() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void set(Character letter) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void add(Character letter) {
        throw new UnsupportedOperationException();
    }
}

final class Frozen extends AbstractCollection<String> {
    private final List<String> words = new ArrayList<>();

    Frozen(String word) {
        words.add(word);
    }

    @Override
    public void clear() {
        words.clear(); // breaks clear; mended: // It stays as it is.
        throw new UnsupportedOperationException();
    }

    @Override
    public Iterator<String> iterator() {
        return Collections.unmodifiableList(words).iterator();
    }

    @Override
    public int size() {
        return words.size();
    }
}

final class Strict extends ArrayDeque<String> {
    Strict(String word) {
        add(word);
    }

    @Override
    public boolean contains(Object word) {
        if (word == null) {
            throw new IllegalArgumentException(); // breaks contains; mended: throw new NullPointerException();
        }
        return super.contains(word);
    }
}

final class Padding {
    private Padding() {}

    /** @throws IllegalArgumentException if width is negative (optional) */
    public static String spaces(int width) {
        if (width < 0) {
            throw new IllegalStateException(); // breaks spaces; mended: return "";
        }
        return width > 1 ? "  " : " ";
    }
}
