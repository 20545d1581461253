package dev.mocklesstester.core.engine;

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

    void show(Event event) {
        if (event.secondsLeft != null) {
            expectedEnd = now() + event.secondsLeft;
        }
        switch (event.kind) {
            case PLANNED:
                line("Searching " + Wording.count(event.classes, "class") + " with "
                        + Wording.count(event.workers, "worker") + timeLeft());
                break;
            case CLASS_STARTED:
                running.add(event.className);
                break;
            case CLASS_FINISHED:
                finished(event);
                break;
            case WARNING:
                console.warn(event.message);
                break;
            default:
                line(event.message);
        }
        tick();
    }

    /** Shows which classes are being worked on. It is called several times a second, with or without an event. */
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

    private void finished(Event event) {
        running.remove(event.className);
        String outcome = event.skipped == null
                ? Wording.count(event.candidates, "candidate test")
                : "skipped [" + event.skipped + "]";
        line("[" + event.done + "/" + event.total + "] " + event.className + ": " + outcome
                + (event.done < event.total ? timeLeft() : ""));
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
