package dev.mocklesstester.fork.wire;

import dev.mocklesstester.fork.wire.Codes.Tag;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Builds one frame for the engine, in the encoding that {@link Input} reads. */
public final class Output {
    private ByteBuffer buffer = ByteBuffer.allocate(1 << 16);

    public Output u8(int value) {
        room(1).put((byte) value);
        return this;
    }

    public Output code(Enum<?> code) {
        return u8(code.ordinal());
    }

    public Output flag(boolean value) {
        return u8(value ? 1 : 0);
    }

    public Output i32(int value) {
        room(4).putInt(value);
        return this;
    }

    public Output i64(long value) {
        room(8).putLong(value);
        return this;
    }

    public Output f32(float value) {
        room(4).putFloat(value);
        return this;
    }

    public Output bytes(byte[] value) {
        i32(value.length).room(value.length).put(value);
        return this;
    }

    public Output text(String value) {
        ByteBuffer into = i32(value.length()).room(2 * value.length());
        for (int i = 0; i < value.length(); i++) {
            into.putChar(value.charAt(i));
        }
        return this;
    }

    public Output texts(List<String> values) {
        i32(values.size());
        values.forEach(this::text);
        return this;
    }

    /** Writes a set of a program's statements as a mask of 128 bits. */
    public Output statements(BitSet statements) {
        long[] words = Arrays.copyOf(statements.toLongArray(), 2);
        return i64(words[1]).i64(words[0]);
    }

    /** Writes null, a primitive's wrapper, a string, a class, a {@code byte[]} or a {@code char[]}. */
    public Output literal(Object value) {
        if (value == null) {
            return code(Tag.NULL);
        } else if (value instanceof String) {
            return code(Tag.STRING).text((String) value);
        } else if (value instanceof Boolean) {
            return code(Tag.BOOLEAN).i64((Boolean) value ? 1 : 0);
        } else if (value instanceof Integer) {
            return code(Tag.INT).i64((Integer) value);
        } else if (value instanceof Long) {
            return code(Tag.LONG).i64((Long) value);
        } else if (value instanceof Character) {
            return code(Tag.CHAR).i64((Character) value);
        } else if (value instanceof Byte) {
            return code(Tag.BYTE).i64((Byte) value);
        } else if (value instanceof Short) {
            return code(Tag.SHORT).i64((Short) value);
        } else if (value instanceof Float) {
            return code(Tag.FLOAT).i64(Float.floatToIntBits((Float) value));
        } else if (value instanceof Double) {
            return code(Tag.DOUBLE).i64(Double.doubleToLongBits((Double) value));
        } else if (value instanceof byte[]) {
            return code(Tag.BYTES).bytes((byte[]) value);
        } else if (value instanceof char[]) {
            return code(Tag.CHARS).text(new String((char[]) value));
        }
        String returnsIt = MethodType.methodType((Class<?>) value).toMethodDescriptorString();
        return code(Tag.CLASS).text(returnsIt.substring("()".length()));
    }

    public void append(Output other) {
        room(other.length()).put(other.array(), 0, other.length());
    }

    /** Fills in a count whose place was kept with {@code i32(0)}. */
    public void patch(int position, int value) {
        buffer.putInt(position, value);
    }

    /** Returns the FNV-1a hash of what has been written. */
    public long hash() {
        byte[] bytes = array();
        long hash = 0xcbf29ce484222325L;
        for (int i = 0, end = length(); i < end; i++) {
            hash = (hash ^ (bytes[i] & 0xff)) * 0x100000001b3L;
        }
        return hash;
    }

    public int length() {
        return buffer.position();
    }

    public void truncate(int length) {
        buffer.position(length);
    }

    public byte[] array() {
        return buffer.array();
    }

    private ByteBuffer room(int needed) {
        if (buffer.remaining() < needed) {
            buffer = ByteBuffer.allocate(2 * (buffer.capacity() + needed)).put(buffer.flip());
        }
        return buffer;
    }
}
