package dev.mocklesstester.core.project;

import dev.mocklesstester.core.io.Disk;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells from a module's test sources which frameworks and language level they use. It reads text, because {@code
 * refresh} runs when the tests may not compile.
 */
public final class TestSources {
    private static final Pattern SOURCE_FILE = Pattern.compile(".*\\.(java|kt|groovy)");
    private static final Pattern OUR_MARKER = Pattern.compile("mocklesstester[\\s*/]+format[\\s*/]+\\d+");
    private static final Pattern COMMENT_OR_LITERAL = Pattern.compile(
            "(?s)//[^\\n]*+|/\\*.*?\\*/|(\"\"\").*?\"\"\"|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'");

    private static final Pattern JUPITER =
            Pattern.compile("org\\.junit\\.jupiter\\.(api\\.(\\*|\\w*Test(Factory)?\\b)|params\\.)");
    private static final Pattern TESTNG = Pattern.compile("org\\.testng\\.annotations\\.(\\*|Test\\b)");
    private static final Pattern JUNIT4 = Pattern.compile("org\\.junit\\.(\\*|Test\\b)|junit\\.framework\\.");
    private static final Pattern ANNOTATED_TEST =
            Pattern.compile("@(?:[\\w.]+\\.)?(Test|ParameterizedTest|RepeatedTest|TestFactory)\\b");
    private static final Pattern JUNIT3_TEST = Pattern.compile("void\\s+test\\w*\\s*\\(\\s*\\)");

    /** For each Java release, matches syntax and APIs that need it. A miss only makes generated tests plainer. */
    private static final Map<Integer, Pattern> SIGNS_OF_LEVELS = Map.of(
            9, Pattern.compile("\\b(List|Set|Map)\\.of(Entries)?\\("),
            10, Pattern.compile("\\bvar\\s+\\w+\\s*[=:]|\\b(List|Set|Map)\\.copyOf\\("),
            11,
                    Pattern.compile(
                            "\\bPath\\.of\\(|\\bFiles\\.(read|write)String\\(|\"\"\\.repeat\\(|java\\.net\\.http\\."),
            14, Pattern.compile("\\bcase\\s[^:;{]+->"),
            15, Pattern.compile("\"\"\""),
            16, Pattern.compile("\\brecord\\s+[A-Z]\\w*\\s*[(<]|\\binstanceof\\s+[\\w.]+\\s+[a-z]\\w*\\s*[)&]"),
            17, Pattern.compile("\\bsealed\\s+(class|interface)\\b"));

    private final List<String> handWritten = new ArrayList<>();
    private final List<String> generated = new ArrayList<>();
    private final List<String> handWrittenJava = new ArrayList<>();

    TestSources(List<Path> roots) {
        for (Path root : roots) {
            for (Path file : Disk.filesBelow(root)) {
                if (SOURCE_FILE.matcher(file.toString()).matches()) {
                    // Any encoding will do here, because everything that is looked for is ASCII.
                    add(root.resolve(file), new String(Disk.read(root.resolve(file)), StandardCharsets.ISO_8859_1));
                }
            }
        }
    }

    /** The number of tests for each framework in the files that a person began. */
    Map<Framework, Integer> handWrittenTests() {
        return count(handWritten);
    }

    /** The number of tests for each framework in the files that hold generated tests. */
    Map<Framework, Integer> generatedTests() {
        return count(generated);
    }

    /** Returns the highest Java release that a hand-written test is seen to need, or 0. */
    int levelShown() {
        int shown = 0;
        for (Map.Entry<Integer, Pattern> sign : SIGNS_OF_LEVELS.entrySet()) {
            if (handWrittenJava.stream().anyMatch(sign.getValue().asPredicate())) {
                shown = Math.max(shown, sign.getKey());
            }
        }
        return shown;
    }

    /** Whether a source has MocklessTester's marker comment, or a {@code .mockless} record file beside it. */
    public static boolean holdsGeneratedCode(Path file, String text) {
        String record = file.getFileName().toString().replaceFirst("\\.\\w+$", ".mockless");
        return OUR_MARKER.matcher(text).find() || Files.exists(file.resolveSibling(record));
    }

    private void add(Path file, String text) {
        String code = COMMENT_OR_LITERAL.matcher(text).replaceAll(found -> {
            if (found.group().startsWith("/")) {
                return " ";
            }
            return found.group(1) != null ? "\"\"\"" : "\"\"";
        });
        if (holdsGeneratedCode(file, text)) {
            generated.add(code);
            return;
        }
        handWritten.add(code);
        if (file.toString().endsWith(".java")) {
            handWrittenJava.add(code);
        }
    }

    private static Map<Framework, Integer> count(List<String> files) {
        Map<Framework, Integer> tests = new EnumMap<>(Framework.class);
        for (String code : files) {
            int annotated = occurrences(ANNOTATED_TEST.matcher(code));
            if (JUPITER.matcher(code).find()) {
                tests.merge(Framework.JUPITER, annotated, Integer::sum);
            } else if (TESTNG.matcher(code).find()) {
                tests.merge(Framework.TESTNG, annotated, Integer::sum);
            } else if (JUNIT4.matcher(code).find()) {
                int found = annotated > 0 ? annotated : occurrences(JUNIT3_TEST.matcher(code));
                tests.merge(Framework.JUNIT4, found, Integer::sum);
            }
        }
        return tests;
    }

    private static int occurrences(Matcher matcher) {
        return (int) matcher.results().count();
    }
}
