package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.io.Disk;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.text.StringEscapeUtils;

/** Writes JUnit XML by method name, for a runner whose own files give only display names. */
public final class ResultsFile {
    private final StringBuilder cases = new StringBuilder();

    public void passed(String className, String name, double seconds) {
        add(className, name, seconds, "");
    }

    public void skipped(String className, String name) {
        add(className, name, 0, "<skipped/>");
    }

    /** Records a failure. {@code thrown} may be null, and its message is left out, since it may hold a secret. */
    public void failed(String className, String name, double seconds, Throwable thrown) {
        String type = "";
        StringBuilder trace = new StringBuilder();
        if (thrown != null) {
            // Take the class from the text, since a runner wraps an exception whose class it cannot load.
            type = thrown.toString().split("[:\\s]", 2)[0];
            for (StackTraceElement frame : thrown.getStackTrace()) {
                trace.append("\tat ").append(frame).append('\n');
            }
        }
        add(
                className,
                name,
                seconds,
                "<failure type=\"" + StringEscapeUtils.escapeXml10(type) + "\">"
                        + StringEscapeUtils.escapeXml10(trace.toString()) + "</failure>");
    }

    public synchronized void write(Path reports) {
        String xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite>\n" + cases + "</testsuite>\n";
        Disk.writeText(reports.resolve("TEST-by-method.xml"), xml);
    }

    private synchronized void add(String className, String name, double seconds, String content) {
        cases.append(String.format(
                Locale.ROOT,
                "  <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">%s</testcase>\n",
                StringEscapeUtils.escapeXml10(className),
                StringEscapeUtils.escapeXml10(name),
                seconds,
                content));
    }
}
