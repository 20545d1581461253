package dev.mocklesstester.core;

import java.util.ArrayList;
import java.util.List;

public final class RecordingConsole implements Console {
    public final List<String> lines = new ArrayList<>();

    @Override
    public void info(String line) {
        lines.add(line);
    }

    @Override
    public void warn(String line) {
        lines.add("WARNING " + line);
    }

    public String text() {
        return String.join("\n", lines);
    }
}
