package dev.mocklesstester.maven;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.project.TestJvm;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.codehaus.plexus.util.cli.CommandLineUtils;

/** Splits and joins the JVM arguments in Surefire's {@code argLine}. */
final class ArgLine {
    /** Matches a property placeholder, except those for the fork and thread numbers, which Surefire fills in. */
    private static final Pattern PLACEHOLDER = Pattern.compile("[@$]\\{(?!surefire\\.(?:fork|thread)Number)([^}]+)}");

    private ArgLine() {}

    /** Returns the arguments without any JaCoCo agent. A placeholder is empty if its plugin has not run. */
    static List<String> split(String argLine, Properties properties) {
        String expanded = PLACEHOLDER
                .matcher(argLine)
                .replaceAll(found -> Matcher.quoteReplacement(properties.getProperty(found.group(1), "")));
        try {
            return TestJvm.withoutJacoco(
                    List.of(CommandLineUtils.translateCommandline(expanded.replaceAll("\\s", " "))));
        } catch (Exception e) { // That is what it declares. Its message quotes the line, which may hold a secret.
            throw new MocklessException("Surefire's argLine has unbalanced quotes. Correct it.");
        }
    }

    static String join(List<String> args) {
        return args.stream()
                .map(arg -> arg.contains("\"") ? "'" + arg + "'" : "\"" + arg + "\"")
                .collect(Collectors.joining(" "));
    }

    /** Fills in a setting's placeholders as Surefire would for its first fork. */
    static String forFirstFork(String text) {
        return text.replaceAll("\\$\\{surefire\\.(fork|thread)Number}", "1");
    }
}
