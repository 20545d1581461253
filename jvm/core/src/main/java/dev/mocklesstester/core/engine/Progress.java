package dev.mocklesstester.core.engine;

import com.google.gson.JsonObject;
import dev.mocklesstester.core.Console;
import dev.mocklesstester.core.Wording;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Turns the engine's events into a line for each class, and says what is going on in between. */
final class Progress {
    private static final long LONGEST_SILENCE_SECONDS = 30;

    private final Console console;
    private final LongSupplier nanos;
    private final Set<String> running = new LinkedHashSet<>();
    private long expectedEnd;
    private long lastLine;

    Progress(Console console, LongSupplier nanos) {
        this.console = console;
        this.nanos = nanos;
        this.lastLine = now();
    }

    void show(JsonObject event) {
        if (event.has("secondsLeft")) {
            expectedEnd = now() + event.get("secondsLeft").getAsLong();
        }
        switch (event.get("event").getAsString()) {
            case "planned":
                line("Searching " + Wording.count(event.get("classes").getAsInt(), "class") + " with "
                        + Wording.count(event.get("workers").getAsInt(), "worker") + timeLeft());
                break;
            case "classStarted":
                running.add(event.get("class").getAsString());
                break;
            case "classFinished":
                finished(event);
                break;
            case "warning":
                console.warn(event.get("message").getAsString());
                break;
            default:
                line(event.get("message").getAsString());
        }
        tick();
    }

    /** Called several times a second, whether or not anything happened. */
    void tick() {
        if (running.isEmpty()) {
            return;
        }
        String status = "Working on " + Wording.some(running) + timeLeft();
        if (console.isInteractive()) {
            console.status(status);
        } else if (now() - lastLine >= LONGEST_SILENCE_SECONDS) {
            line(status);
        }
    }

    private void finished(JsonObject event) {
        String name = event.get("class").getAsString();
        running.remove(name);
        int done = event.get("done").getAsInt();
        int total = event.get("total").getAsInt();
        String outcome = event.get("skipped").isJsonNull()
                ? Wording.count(event.get("candidates").getAsInt(), "candidate test")
                : "skipped [" + event.get("skipped").getAsString() + "]";
        line("[" + done + "/" + total + "] " + name + ": " + outcome + (done < total ? timeLeft() : ""));
    }

    private String timeLeft() {
        long seconds = expectedEnd - now();
        return seconds > 0 ? " (about " + Wording.duration(seconds) + " left)" : "";
    }

    private void line(String text) {
        console.info(text);
        lastLine = now();
    }

    private long now() {
        return TimeUnit.NANOSECONDS.toSeconds(nanos.getAsLong());
    }
}
