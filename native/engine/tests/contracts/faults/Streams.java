package faults;

import java.io.Closeable;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.util.Objects;

final class Prefix implements CharSequence {
    private final String text;

    Prefix(String text) {
        this.text = text;
    }

    @Override
    public int length() {
        return text.length() / 2;
    }

    @Override
    public char charAt(int index) {
        return text.charAt(index); // breaks charAt; mended: return toString().charAt(index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return toString().substring(start, end);
    }

    @Override
    public String toString() {
        return text.substring(0, length());
    }
}

final class Word implements CharSequence {
    private final String text;

    Word(String text) {
        this.text = text;
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public char charAt(int index) {
        return text.charAt(index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.substring(0, end); // breaks subSequence; mended: return text.substring(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}

final class Lease implements Closeable {
    private boolean closed;

    @Override
    public void close() throws IOException {
        if (closed) {
            throw new IOException("closed"); // breaks close; mended: return;
        }
        closed = true;
    }
}

final class Bytes extends InputStream {
    private final byte[] bytes;
    private int at;

    Bytes(byte[] bytes) {
        this.bytes = bytes;
    }

    @Override
    public int read() {
        return at < bytes.length ? bytes[at++] : -1; // breaks read; mended: return at < bytes.length ? bytes[at++] & 255 : -1;
    }
}

final class Zeros extends InputStream {
    private int left;

    Zeros(int count) {
        left = Math.max(0, count);
    }

    @Override
    public int read() {
        return left > 0 && left-- > 0 ? 0 : -1;
    }

    @Override
    public long skip(long count) {
        int skipped = (int) Math.min(Math.max(0, count), left);
        // breaks skip; mended: left -= skipped;
        return skipped;
    }
}

final class Text extends Reader {
    private final String text;
    private int at;

    Text(String text) {
        this.text = text;
    }

    @Override
    public int read(char[] buffer, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, buffer.length);
        if (at == text.length()) {
            return -1;
        }
        int count = Math.min(length, text.length() - at);
        text.getChars(at, at += count, buffer, 0); // breaks read; mended: text.getChars(at, at += count, buffer, offset);
        return count;
    }

    @Override
    public void close() {}
}

final class Masked extends FilterOutputStream {
    Masked(OutputStream out) {
        super(out);
    }

    @Override
    public void write(int value) throws IOException {
        out.write(value ^ 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        for (int i = 0; i < length; i++) {
            write(bytes[i]); // breaks write; mended: write(bytes[offset + i]);
        }
    }
}

final class Held extends Writer {
    private final StringBuilder held = new StringBuilder();
    private final Writer out;

    Held(Writer out) {
        this.out = out;
    }

    @Override
    public void write(char[] buffer, int offset, int length) {
        held.append(buffer, offset, length);
    }

    @Override
    public void flush() throws IOException {
        if (held.length() > 0) {
            out.append(held).flush();
            held.setLength(0);
        }
    }

    @Override
    public void close() throws IOException {
        // breaks close; mended: flush();
        out.close();
    }
}
