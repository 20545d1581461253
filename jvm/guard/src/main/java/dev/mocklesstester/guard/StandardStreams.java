package dev.mocklesstester.guard;

import java.io.ByteArrayInputStream;
import java.io.PrintStream;

/** Makes standard input empty, and discards what user code prints but not our own log. Closing them does nothing. */
final class StandardStreams {
    private StandardStreams() {}

    static void replace() {
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(new Muted(System.out));
        System.setErr(new Muted(System.err));
    }

    private static final class Muted extends PrintStream {
        Muted(PrintStream log) {
            super(log, true);
        }

        @Override
        public void write(int b) {
            if (!ThreadRole.isGuarded()) {
                super.write(b);
            }
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            if (!ThreadRole.isGuarded()) {
                super.write(bytes, offset, length);
            }
        }

        @Override
        public void print(String text) {
            if (!ThreadRole.isGuarded()) {
                super.print(text);
            }
        }

        @Override
        public void println(String text) {
            if (!ThreadRole.isGuarded()) {
                super.println(text);
            }
        }

        @Override
        public void close() {
            flush();
        }
    }
}
