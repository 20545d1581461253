package dev.mocklesstester.maven;

import dev.mocklesstester.core.Console;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.logging.Log;

/** Maven's log, with a status line on a terminal. */
final class MavenConsole implements Console {
    /** The status line is cut to this width, because a line that wraps cannot be overwritten. */
    private static final int WIDTH = 79;

    private final Log log;
    private final boolean interactive;
    private String shown = "";

    MavenConsole(Log log, MavenSession session) {
        this.log = log;
        this.interactive = session.getRequest().isInteractiveMode()
                && !session.isParallel()
                && log.isInfoEnabled()
                && System.console() != null;
    }

    @Override
    public void info(String line) {
        status("");
        log.info(line);
    }

    @Override
    public void warn(String line) {
        status("");
        log.warn(line);
    }

    @Override
    public boolean isInteractive() {
        return interactive;
    }

    @Override
    public void status(String line) {
        // The end of the line has the time left, so the cut is made in the middle.
        String fitted = line.length() <= WIDTH
                ? line
                : line.substring(0, 11) + "..." + line.substring(line.length() - (WIDTH - 14));
        if (interactive && !fitted.equals(shown)) {
            System.out.print("\r" + " ".repeat(shown.length()) + "\r" + fitted);
            System.out.flush();
            shown = fitted;
        }
    }
}
