package dev.mocklesstester.worker.wire;

import java.nio.ByteBuffer;
import java.util.List;

/** Builds one frame for the engine, in the encoding that {@link Input} reads. */
public final class Output {
    private ByteBuffer buffer = ByteBuffer.allocate(1 << 16);

    public Output u8(int value) {
        room(1).put((byte) value);
        return this;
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

    public void append(Output other) {
        room(other.length()).put(other.array(), 0, other.length());
    }

    /** Fills in a count whose place was kept with {@code i32(0)}. */
    public void patch(int position, int value) {
        buffer.putInt(position, value);
    }

    /** FNV-1a of what has been written. */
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
