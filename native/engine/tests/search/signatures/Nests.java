package signatures;

import java.util.ArrayList;
import java.util.List;
import signatures.other.Vault;

public class Nests<T> extends Vault {
    private final T value;

    public Nests(T value) {
        this.value = value;
    }

    public class Inner<U> {
        public U extra;

        public Inner(U extra) {
            this.extra = extra;
        }

        public T outer() {
            return value;
        }

        public class Innermost {
            public int depth() {
                return extra == null ? 2 : 3;
            }
        }
    }

    public class Plain {
        public int matches(T other) {
            return other.equals(value) ? 1 : 0;
        }
    }

    private static class Hidden implements Comparable<Hidden> {
        @Override
        public int compareTo(Hidden other) {
            return other == this ? 0 : 1;
        }
    }

    private enum Mood {
        CALM
    }

    enum Level {
        LOW {
            @Override
            int rank() {
                return 1;
            }
        };

        abstract int rank();
    }

    /** Shares its simple name with a class that every test imports. */
    public static class Test {
        public int mark(Nests.String text) {
            return text == null ? 0 : 1;
        }
    }

    public static class String {}

    public int inner(Inner<Integer> inner) {
        return inner.extra > 3 ? 1 : 0;
    }

    public Plain plain() {
        return new Plain();
    }

    public static Hidden hidden() {
        return new Hidden();
    }

    public static List<Hidden> allHidden() {
        return new ArrayList<>(List.of(new Hidden()));
    }

    public static Hidden[] hiddenArray() {
        return new Hidden[1];
    }

    public static int takesHidden(Hidden hidden) {
        return hidden == null ? 0 : 1;
    }

    public static int takesAllHidden(List<Hidden> hidden) {
        return hidden.size() > 0 ? 1 : 0;
    }

    public static Object mood() {
        return Mood.CALM;
    }

    public static Object hiddenClass() {
        return Hidden.class;
    }

    static Level level() {
        return Level.LOW;
    }

    public static int dates(java.util.Date one, java.sql.Date other) {
        return one.getTime() > other.getTime() ? 1 : 0;
    }

    public int vault(Vault other) {
        return other.turns() > 0 ? 1 : other.code() > 0 ? 2 : 0;
    }

    @Override
    protected Key key() {
        return super.key();
    }

    public int opens(Key key) {
        return key == null ? 0 : 1;
    }

    public static void refuse(boolean really) throws Throwable {
        if (really) {
            throw new Refusal();
        }
    }

    private static class Refusal extends Exception {
        private static final long serialVersionUID = 1L;
    }
}
