package faults;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

class Point {
    final int x;
    final int y;

    Point(int x, int y) {
        this.x = x;
        this.y = y;
    }

    @Override
    public boolean equals(Object o) {
        boolean alike = o instanceof Point; // mended: boolean alike = o != null && o.getClass() == getClass();
        return alike && ((Point) o).x == x && ((Point) o).y == y;
    }

    @Override
    public int hashCode() {
        return 31 * x + y;
    }
}

class Point3D extends Point {
    private final int z;

    Point3D(int x, int y, int z) {
        super(x, y);
        this.z = z;
    }

    @Override
    public boolean equals(Object o) {
        return o instanceof Point3D && super.equals(o) && ((Point3D) o).z == z; // breaks equals; mended: return super.equals(o) && ((Point3D) o).z == z;
    }
}

final class Temperature {
    private final int tenths;

    Temperature(int tenths) {
        this.tenths = tenths;
    }

    @Override
    public boolean equals(Object o) {
        long gap = o instanceof Temperature ? Math.abs((long) ((Temperature) o).tenths - tenths) : 99;
        return gap <= 1; // breaks equals; mended: return gap == 0;
    }

    @Override
    public int hashCode() {
        return 0;
    }
}

final class Header {
    private final String name;

    Header(String name) {
        this.name = name;
    }

    private String key() {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean equals(Object o) {
        return o instanceof Header && ((Header) o).key().equals(key());
    }

    @Override
    public int hashCode() {
        return name.hashCode(); // breaks hashCode; mended: return key().hashCode();
    }
}

final class Sku {
    private final String code;

    Sku(String code) {
        this.code = code;
    }

    @Override
    public boolean equals(Object o) {
        return o != null && ((Sku) o).code.equals(code); // breaks equals; mended: return o instanceof Sku && ((Sku) o).code.equals(code);
    }

    @Override
    public int hashCode() {
        return code.hashCode();
    }
}

final class Ratio {
    private final double value;

    Ratio(int part, int whole) {
        value = (double) part / whole;
    }

    @Override
    public boolean equals(Object o) {
        return o instanceof Ratio && ((Ratio) o).value == value; // breaks equals; mended: return o instanceof Ratio && Double.compare(((Ratio) o).value, value) == 0;
    }

    @Override
    public int hashCode() {
        return (int) value;
    }
}

final class Badge {
    private final int number;

    Badge(int number) {
        this.number = number;
    }

    @Override
    public boolean equals(Object o) {
        return o instanceof Badge && ((Badge) o).number == number;
    }

    // breaks equals; mended: @Override public int hashCode() { return number; }
}

final class Draft {
    private String title;

    void setTitle(String title) {
        this.title = title;
    }

    @Override
    public String toString() {
        return title == null ? null : title.trim(); // breaks toString; mended: return Objects.toString(title, "untitled");
    }
}

final class Recipe implements Cloneable {
    private int servings;

    void serve(int servings) {
        this.servings = servings;
    }

    @Override
    public Recipe clone() {
        Recipe copy = new Recipe();
        // breaks clone; mended: copy.servings = servings;
        return copy;
    }

    @Override
    public boolean equals(Object o) {
        return o instanceof Recipe && ((Recipe) o).servings == servings;
    }

    @Override
    public int hashCode() {
        return servings;
    }
}

final class Priority implements Comparable<Priority> {
    private final int level;

    Priority(int level) {
        this.level = level;
    }

    @Override
    public int compareTo(Priority other) {
        return level - other.level; // breaks compareTo; mended: return Integer.compare(level, other.level);
    }
}

final class Version implements Comparable<Version> {
    private final int major;
    private final int minor;

    Version(int major, int minor) {
        this.major = major;
        this.minor = minor;
    }

    @Override
    public int compareTo(Version other) {
        if (major != other.major) {
            return Integer.compare(major, other.major);
        }
        return minor < other.minor ? -1 : 1; // breaks compareTo; mended: return Integer.compare(minor, other.minor);
    }
}

final class ByLength implements Comparator<String> {
    @Override
    public int compare(String a, String b) {
        return a.length() > b.length() ? 1 : 0; // breaks compare; mended: return Integer.compare(a.length(), b.length());
    }
}

final class Ticket implements Serializable {
    private static final long serialVersionUID = 1;
    private final transient int seat; // breaks serialization; mended: private final int seat;

    Ticket(int seat) {
        this.seat = seat;
    }

    @Override
    public boolean equals(Object o) {
        return o instanceof Ticket && ((Ticket) o).seat == seat;
    }

    @Override
    public int hashCode() {
        return seat;
    }
}

final class Journal implements Serializable {
    private static final long serialVersionUID = 1;
    private final Object lock = new Object(); // breaks serialization; mended: private final Object lock = new int[0];
    private final List<String> lines = new ArrayList<>();

    void write(String line) {
        synchronized (lock) {
            lines.add(line);
        }
    }
}

final class Account {
    private String owner = "";
    private int cents;

    /** @throws IllegalArgumentException if {@code owner} is null */
    void transferTo(String owner) {
        // breaks transferTo; mended: if (owner == null) throw new IllegalArgumentException();
        this.owner = owner;
    }

    /** @throws IllegalArgumentException if the amount is negative */
    void deposit(int amount) {
        if (amount < -1) { // breaks deposit; mended: if (amount < 0) {
            throw new IllegalArgumentException();
        }
        cents += amount;
    }

    /** @throws IllegalArgumentException if suffix is null */
    String label(String suffix) {
        // breaks label; mended: if (suffix == null) throw new IllegalArgumentException();
        return owner + suffix.trim();
    }

    /** @return the statement, never {@code null} */
    String statement() {
        return cents == 42 ? null : "" + cents; // breaks statement; mended: return "" + cents;
    }

    /** @throws IllegalArgumentException if note is null and the account is empty */
    void remark(String note) {
        if (note == null && cents == 0) {
            throw new IllegalArgumentException();
        }
    }
}
