package fair;

import java.io.FilterOutputStream;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractQueue;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.ListIterator;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.LinkedBlockingDeque;

/** It refuses a third element, and its head is the least. */
final class Urgent extends AbstractQueue<String> {
    private final PriorityQueue<String> waiting = new PriorityQueue<>();

    public boolean offer(String job) { return waiting.size() < 2 && waiting.offer(job); }
    public String poll() { return waiting.poll(); }
    public String peek() { return waiting.peek(); }
    public Iterator<String> iterator() { return waiting.iterator(); }
    public int size() { return waiting.size(); }
}

final class Pair extends LinkedBlockingDeque<String> {
    Pair(String first) {
        super(2);
        add(first);
    }
}

/** A third element pushes the oldest one out. */
final class Recent extends AbstractQueue<String> {
    private final ArrayDeque<String> kept = new ArrayDeque<>();

    public boolean offer(String page) {
        if (kept.size() == 2) {
            kept.poll();
        }
        return kept.offer(page);
    }
    public String poll() { return kept.poll(); }
    public String peek() { return kept.peek(); }
    public Iterator<String> iterator() { return kept.iterator(); }
    public int size() { return kept.size(); }
}

/** An unmodifiable view, in reverse order. */
final class Ranking extends AbstractMap<String, Integer> implements SortedMap<String, Integer> {
    private final SortedMap<String, Integer> view;

    Ranking(String first, String second) {
        SortedMap<String, Integer> map = new TreeMap<>(Comparator.reverseOrder());
        map.put(first, 1);
        map.put(second, 2);
        view = Collections.unmodifiableSortedMap(map);
    }

    public Integer get(Object key) { return view.get(key); }
    public Set<Entry<String, Integer>> entrySet() { return view.entrySet(); }
    public Comparator<? super String> comparator() { return view.comparator(); }
    public SortedMap<String, Integer> subMap(String from, String to) { return view.subMap(from, to); }
    public SortedMap<String, Integer> headMap(String to) { return view.headMap(to); }
    public SortedMap<String, Integer> tailMap(String from) { return view.tailMap(from); }
    public String firstKey() { return view.firstKey(); }
    public String lastKey() { return view.lastKey(); }
}

final class Spelling extends AbstractList<Character> {
    private final String word;

    Spelling(String word) { this.word = word; }

    public Character get(int index) { return word.charAt(index); }
    public int size() { return word.length(); }
}

/** Goes backwards through a word, and tells the indexes in that word. */
final class Mirror implements ListIterator<Character> {
    private final ListIterator<Character> letters;

    Mirror(String word) { letters = new Spelling(word).listIterator(word.length()); }

    public boolean hasNext() { return letters.hasPrevious(); }
    public Character next() { return letters.previous(); }
    public boolean hasPrevious() { return letters.hasNext(); }
    public Character previous() { return letters.next(); }
    public int nextIndex() { return letters.previousIndex(); }
    public int previousIndex() { return letters.nextIndex(); }
    public void remove() { throw new UnsupportedOperationException(); }
    public void set(Character letter) { throw new UnsupportedOperationException(); }
    public void add(Character letter) { throw new UnsupportedOperationException(); }
}

final class Hex extends OutputStream {
    private final Writer out;

    Hex(Writer out) { this.out = out; }

    public void write(int value) throws IOException { out.write(Integer.toHexString(value & 255)); }
}

/** Each call becomes a frame of its own. */
final class Chunked extends FilterOutputStream {
    Chunked(OutputStream out) { super(out); }

    public void write(int value) throws IOException { write(new byte[] {(byte) value}, 0, 1); }
    public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(length);
        out.write(bytes, offset, length);
    }
}

/** No two of them write the same. */
final class Salted extends FilterOutputStream {
    Salted(OutputStream out) throws IOException {
        super(out);
        out.write(UUID.randomUUID().toString().getBytes("UTF-8"));
    }
}

/** It changes only what comes in as a text. */
final class Shouting extends FilterWriter {
    Shouting(Writer out) { super(out); }

    public void write(String text, int offset, int length) throws IOException {
        out.write(text.substring(offset, offset + length).toUpperCase(java.util.Locale.ROOT));
    }
}

/** It holds a line back until that is complete, even at a flush. */
final class ByLines extends Writer {
    private final StringBuilder line = new StringBuilder();
    private final Writer out;

    ByLines(Writer out) { this.out = out; }

    public void write(char[] buffer, int offset, int length) throws IOException {
        for (int i = 0; i < length; i++) {
            if (line.append(buffer[offset + i]).indexOf("\n") >= 0) {
                writeLine();
            }
        }
    }
    public void flush() throws IOException { out.flush(); }
    public void close() throws IOException {
        writeLine();
        out.close();
    }
    private void writeLine() throws IOException {
        if (line.length() > 0) {
            out.append(line);
            line.setLength(0);
        }
    }
}
