package dev.mocklesstester.fork.wire;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads one frame from the engine. Numbers are big-endian; text is a length and UTF-16 units. */
public final class Input {
    private final ByteBuffer buffer;

    public Input(byte[] frame) {
        buffer = ByteBuffer.wrap(frame);
    }

    public int u8() {
        return buffer.get() & 0xff;
    }

    /** Reads one of the enums in {@link Codes}, given its {@code values()}. */
    public <E extends Enum<E>> E code(E[] values) {
        return values[u8()];
    }

    public int i32() {
        return buffer.getInt();
    }

    public long i64() {
        return buffer.getLong();
    }

    public float f32() {
        return buffer.getFloat();
    }

    public byte[] bytes() {
        byte[] bytes = new byte[i32()];
        buffer.get(bytes);
        return bytes;
    }

    public char[] chars() {
        char[] chars = new char[i32()];
        for (int i = 0; i < chars.length; i++) {
            chars[i] = buffer.getChar();
        }
        return chars;
    }

    public String text() {
        return new String(chars());
    }

    public List<String> texts() {
        List<String> texts = new ArrayList<>();
        for (int left = i32(); left > 0; left--) {
            texts.add(text());
        }
        return texts;
    }

    /** Reads class files by their internal names. */
    public Map<String, byte[]> classFiles() {
        Map<String, byte[]> files = new HashMap<>();
        for (int left = i32(); left > 0; left--) {
            files.put(text(), bytes());
        }
        return files;
    }
}
