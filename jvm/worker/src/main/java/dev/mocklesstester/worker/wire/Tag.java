package dev.mocklesstester.worker.wire;

/** What kind of value follows, in an argument or an observation. The engine's {@code worker/wire.rs} has its twin. */
public final class Tag {
    public static final int NULL = 0;
    public static final int BOOLEAN = 1;
    public static final int BYTE = 2;
    public static final int CHAR = 3;
    public static final int SHORT = 4;
    public static final int INT = 5;
    public static final int LONG = 6;
    public static final int FLOAT = 7;
    public static final int DOUBLE = 8;
    public static final int STRING = 9;
    public static final int CLASS = 10;
    public static final int BYTES = 11;
    public static final int CHARS = 12;
    public static final int VARIABLE = 13;
    public static final int ENUM = 14;
    public static final int ARRAY = 15;
    public static final int LENGTH = 16;
    public static final int LONG_TEXT = 17;
    public static final int OBJECT = 18;
    public static final int NOTHING = 19;
    public static final int FAILED = 20;
    public static final int LIST = 21;

    private Tag() {}
}
