package dev.mocklesstester.core.engine;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.options.Option;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** Runs a request in the native engine and shows its progress. */
public final class Engine {
    private static final int POLL_MILLIS = 200;

    private Engine() {}

    /** Loads the library and unpacks the tools, so that a broken installation shows before any time is spent. */
    public static void prepare(Job job) {
        load(job);
        Tools.unpackEngineTools(job.work().tools());
    }

    private static void load(Job job) {
        NativeLibrary.load(
                job.path(Option.NATIVE_LIBRARY),
                List.of(
                        Path.of(System.getProperty("java.io.tmpdir")),
                        job.work().tools()));
    }

    /** Returns when the engine is done and none of its processes is left. If it starts JVMs, call {@link #prepare} first. */
    public static void run(Job job, Request request) {
        load(job);
        try {
            long handle = NativeEngine.start(request.toBytes());
            Thread onExit = new Thread(() -> NativeEngine.close(handle), "mocklesstester-stop");
            Runtime.getRuntime().addShutdownHook(onExit);
            try {
                follow(handle, new Progress(job.console(), System::nanoTime));
            } finally {
                NativeEngine.close(handle);
                job.console().status("");
                forget(onExit);
            }
        } catch (MocklessException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new MocklessException(
                    e.getMessage() + "\nThis is a defect in MocklessTester, and the source tree is unchanged. Please"
                            + " report it; meanwhile {option:exclude} can leave out the class that it was working on.",
                    e);
        }
    }

    private static void follow(long handle, Progress progress) {
        while (true) {
            // Gradle cancels a task by interrupting it.
            if (Thread.currentThread().isInterrupted()) {
                NativeEngine.cancel(handle);
            }
            byte[] bytes = NativeEngine.poll(handle, POLL_MILLIS);
            if (bytes == null) {
                progress.tick();
                continue;
            }
            Event event = Json.GSON.fromJson(new String(bytes, StandardCharsets.UTF_8), Event.class);
            switch (event.kind) {
                case FINISHED:
                    return;
                case FAILED:
                    throw new MocklessException(event.message);
                default:
                    progress.show(event);
            }
        }
    }

    private static void forget(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The JVM is shutting down, so the hook can no longer be removed, and need not be.
        }
    }
}
