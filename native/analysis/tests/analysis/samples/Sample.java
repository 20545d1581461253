package p;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Holds one of each construct that the analysis reads, such as {@code new Sample("a").with("b")}. */
public class Sample {
    enum Mode {
        OFF,
        ON
    }

    interface Source<T> {
        T next() throws IOException;
    }

    private static final int LIMIT = 0x10;
    private final List<String> items = new ArrayList<>();
    private Mode mode = Mode.OFF;
    private String name;
    private boolean closed;

    public Sample(String name) {
        this.name = name;
    }

    Sample(Source<? extends CharSequence> source) throws IOException {
        this(source.next().toString());
    }

    static Sample of(String... names) {
        Sample sample = new Sample(names.length > 0 ? names[0] : "none");
        for (String each : names) {
            sample.with(each);
        }
        return sample;
    }

    /** @throws IllegalStateException once closed */
    Sample with(String item) {
        if (closed || name == null) {
            throw new IllegalStateException("closed");
        }
        items.add(item);
        mode = Mode.ON;
        return this;
    }

    <T extends Comparable<T>> int count(T value, Supplier<T> other) {
        int count = 0;
        outer:
        for (int i = 0; i < LIMIT; i++) {
            try {
                switch (mode) {
                    case OFF:
                        break outer;
                    default:
                        count += value.compareTo(other.get());
                }
            } catch (RuntimeException | Error failure) {
                continue;
            } finally {
                count--;
            }
        }
        return switch (count) {
            case -1 -> throw new IllegalStateException();
            default -> items.stream().mapToInt(item -> item.length()).sum();
        };
    }

    void close() {
        closed = true;
    }
}
