package dev.mocklesstester.core.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mocklesstester.core.RecordingConsole;
import dev.mocklesstester.core.io.Json;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final RecordingConsole console = new RecordingConsole();
    private long seconds;
    private final Progress progress = new Progress(console, () -> TimeUnit.SECONDS.toNanos(seconds));

    @Test
    void batchModeGetsALineForEachClassAndASignOfLife() {
        show("{event: planned, classes: 2, workers: 1, secondsLeft: 120}");
        show("{event: class-started, class: a.A}");
        seconds = 10;
        progress.tick();
        seconds = 40;
        progress.tick();
        show("{event: class-finished, done: 1, total: 2, secondsLeft: 60, class: a.A, candidates: 3, skipped: null}");
        show("{event: class-finished, done: 2, total: 2, secondsLeft: 0, class: a.B, skipped: no-instance}");

        assertEquals(
                List.of(
                        "Searching 2 classes with 1 worker (about 2 min left)",
                        "Working on a.A (about 80 s left)",
                        "[1/2] a.A: 3 candidate tests (about 60 s left)",
                        "[2/2] a.B: skipped [no-instance]"),
                console.lines);
    }

    private void show(String event) {
        progress.show(Json.GSON.fromJson(event, Event.class));
    }
}
