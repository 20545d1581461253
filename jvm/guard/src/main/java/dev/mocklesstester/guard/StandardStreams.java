package dev.mocklesstester.guard;

import java.io.ByteArrayInputStream;
import java.io.PrintStream;

/** Makes standard input empty, and discards what user code prints but not our own log. Closing them does nothing. */
final class StandardStreams {
    static final int OUT = 0;
    static final int ERR = 1;

    /** Holds each stream that the running test has replaced, and is null for one that it has not. */
    private static final PrintStream[] CAPTURED = new PrintStream[2];

    private StandardStreams() {}

    /** A test's own thread may put a plain stream in the place of a standard one, and may put that back. */
    static boolean mayCapture(int which, PrintStream current, PrintStream stream) {
        ThreadRole role = ThreadRole.known();
        if (role == null || !role.armed || stream == null || SuiteHost.allows("setting")) {
            return false;
        }
        PrintStream original = CAPTURED[which] == null ? current : CAPTURED[which];
        if (stream != original && stream.getClass() != PrintStream.class) {
            return false;
        }
        CAPTURED[which] = stream == original ? null : original;
        return true;
    }

    /** Puts back the streams that a test has left replaced, and says whether there were any. */
    static boolean restore() {
        PrintStream out = CAPTURED[OUT];
        PrintStream err = CAPTURED[ERR];
        CAPTURED[OUT] = null;
        CAPTURED[ERR] = null;
        if (out != null) {
            System.setOut(out);
        }
        if (err != null) {
            System.setErr(err);
        }
        return out != null || err != null;
    }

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
