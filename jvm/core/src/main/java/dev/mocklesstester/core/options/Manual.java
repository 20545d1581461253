package dev.mocklesstester.core.options;

import dev.mocklesstester.core.BuildTool;
import java.util.function.BiConsumer;
import org.apache.commons.text.CaseUtils;
import org.apache.commons.text.WordUtils;

/** Prints the table of options, for the help goal and for the manual. */
public final class Manual {
    private static final String INDENT = "      ";

    private Manual() {}

    public static String help(BuildTool tool) {
        boolean maven = tool == BuildTool.MAVEN;
        StringBuilder text = new StringBuilder(
                "MocklessTester writes JUnit tests that run a class against its real collaborators.\n\n");
        text.append(maven ? "Goals\n" : "Tasks\n");
        BiConsumer<String, String> goal =
                (name, body) -> entry(text, maven ? name : CaseUtils.toCamelCase("mockless-" + name, false, '-'), body);
        goal.accept("generate", "Writes tests. Compiles what it needs first.");
        goal.accept(
                "gaps",
                "Lists what is left to test in {option:classes}, most valuable first, with the code that sets it up.");
        goal.accept(
                "check",
                "Judges the tests in {option:tests}, or those changed since the revision in {option:since}, whoever"
                        + " wrote them. Changes nothing.");
        goal.accept(
                "inspect",
                "Shows what is known about the classes in {option:classes}: ways to build them, usages, call order.");
        goal.accept(
                "analyze-tests",
                "Measures the existing and the generated tests, and lists those that assert nothing or mock what can be"
                        + " built.");
        goal.accept(
                "contracts",
                "Looks for crashes and for breaches of the JDK's contracts and the Javadoc, and writes a failing test"
                        + " for each.");
        goal.accept("refresh", "Brings the generated tests up to date with changed code. They need not compile first.");
        goal.accept(
                "diff",
                "Shows how the code behaves differently from the revision in {option:since} or the jar in"
                        + " {option:against}, with an example and a test for each difference.");
        goal.accept("aggregate", "Joins the results of the shards, verifies them together and writes the tests.");
        goal.accept("help", "Shows this text.");
        text.append("\nOptions, as {option:NAME=VALUE} or in ")
                .append(maven ? "the plugin's <configuration>\n" : "the mockless { } block\n");
        for (Option<?> option : Option.all()) {
            entry(
                    text,
                    option.name() + " (" + option.kind().expected() + ")",
                    option.meaning() + " Default: " + option.defaultDescription() + ".");
        }
        return tool.spell(text.toString()).replace("`", "");
    }

    /** Returns the table of options that {@code docs/configuration.md} must contain. */
    static String markdownTable() {
        StringBuilder table = new StringBuilder("| Option | Value | Default | Meaning |\n|---|---|---|---|\n");
        for (Option<?> option : Option.all()) {
            String value = option.kind().expected().replace("|", "\\|");
            table.append(String.format(
                    "| `%s` | %s | %s | %s |\n", option.name(), value, option.defaultDescription(), option.meaning()));
        }
        return table.toString();
    }

    private static void entry(StringBuilder text, String title, String body) {
        text.append("  " + title + "\n" + INDENT + WordUtils.wrap(body, 90, "\n" + INDENT, false) + "\n");
    }
}
