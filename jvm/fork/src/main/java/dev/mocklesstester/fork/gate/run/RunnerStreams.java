package dev.mocklesstester.fork.gate.run;

import java.io.FileDescriptor;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.concurrent.atomic.AtomicReference;

/** Notices a test that reads or closes a standard stream, over which a build talks to its test JVM. */
final class RunnerStreams {
    private final AtomicReference<String> use = new AtomicReference<>();

    RunnerStreams() {
        System.setIn(new InputStream() {
            @Override
            public int read() {
                use.set("reads standard input");
                return -1;
            }

            @Override
            public void close() {
                use.set("closes standard input");
            }
        });
        System.setOut(noticingClose(System.out));
        System.setErr(noticingClose(System.err));
    }

    /** Describes what a test has done to the streams since the last call, or returns null. */
    String takeUse() {
        String noticed = use.getAndSet(null);
        return areBroken() ? "closes a standard stream" : noticed;
    }

    /** Whether a standard descriptor is closed. It cannot be reopened, so later tests that close it go unnoticed. */
    boolean areBroken() {
        return !FileDescriptor.in.valid() || !FileDescriptor.out.valid() || !FileDescriptor.err.valid();
    }

    private PrintStream noticingClose(PrintStream stream) {
        return new PrintStream(stream) {
            @Override
            public void close() {
                use.set("closes a standard stream");
            }
        };
    }
}
