package dev.mocklesstester.core.project;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jacoco.core.runtime.WildcardMatcher;

/** The patterns with which a project tells JaCoCo's agent and its report which classes to measure. */
public final class JacocoPatterns {
    private JacocoPatterns() {}

    /** Matches class names as JaCoCo's agent does: with dots or slashes, and with {@code *} across packages. */
    public static Predicate<String> ofAgent(List<String> patterns) {
        WildcardMatcher matcher = new WildcardMatcher(String.join(":", patterns).replace('/', '.'));
        return matcher::matches;
    }

    /** Matches classes as JaCoCo's report goal does: by Ant patterns over the paths of their class files. */
    public static Predicate<String> ofReport(List<String> patterns) {
        String anyOf = patterns.stream().map(JacocoPatterns::regexOf).collect(Collectors.joining("|"));
        Predicate<String> paths = Pattern.compile(anyOf).asMatchPredicate();
        return binaryName -> paths.test(binaryName.replace('.', '/') + ".class");
    }

    private static String regexOf(String antPattern) {
        String pattern = antPattern.strip().replace('\\', '/');
        String[] parts = (pattern.endsWith("/") ? pattern + "**" : pattern).split("/");
        StringBuilder regex = new StringBuilder();
        for (int i = 0; i < parts.length; i++) {
            boolean isLast = i == parts.length - 1;
            if (parts[i].equals("**")) {
                regex.append(isLast ? ".*" : "(.*/)?");
            } else {
                String name =
                        Pattern.quote(parts[i]).replace("*", "\\E[^/]*\\Q").replace("?", "\\E[^/]\\Q");
                regex.append(name).append(isLast ? "" : "/");
            }
        }
        return regex.toString();
    }
}
