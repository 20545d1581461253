package dev.mocklesstester.guard;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Guesses the purpose of a member from its name, since bytecode alone cannot tell a cache from a registry. */
final class Names {
    private static final Set<String> CACHE_WORDS = words("cache caches cached memo memos memoized intern interned"
            + " interner pool pools recycler lru buffer buffers buf scratch");
    private static final Set<String> COMMAND_WORDS = words("set add put register unregister deregister remove clear"
            + " reset install uninstall enable disable increment decrement next push pop poll take update configure"
            + " start stop open close shutdown lock unlock freeze toggle subscribe unsubscribe define record save");
    private static final Set<String> INITIALISER_WORDS = words("init initialize initialise ensure load lazy");

    private static final Set<String> GETTER_WORDS = words("get current instance obtain acquire local");

    private static final String[] BYSTANDERS = {
        "org/junit/",
        "org/testng/",
        "org/slf4j/",
        "ch/qos/logback/",
        "org/apache/logging/",
        "org/apache/log4j/",
        "org/apache/commons/logging/",
        "java/util/logging/",
        // These time each request that MockMvc sends, and the session and the flash attributes that it leaves.
        "org/springframework/web/servlet/FrameworkServlet",
        "org/springframework/web/servlet/FlashMap",
        "org/springframework/mock/web/MockHttpSession"
    };

    private static final String[] INFRASTRUCTURE = {
        "org/springframework/beans/",
        "org/springframework/core/",
        "org/springframework/jdbc/",
        "org/springframework/util/"
    };

    private Names() {}

    static boolean isCache(String name) {
        for (String word : split(name)) {
            if (CACHE_WORDS.contains(word)) {
                return true;
            }
        }
        return false;
    }

    static boolean isCommand(String method) {
        List<String> words = split(method);
        boolean isDelegate = words.size() > 1 && words.get(0).equals("do");
        return COMMAND_WORDS.contains(words.get(isDelegate ? 1 : 0));
    }

    static boolean isGetter(String method) {
        return GETTER_WORDS.contains(split(method).get(0)) || isInitialiser(method);
    }

    static boolean isInitialiser(String method) {
        return INITIALISER_WORDS.contains(split(method).get(0));
    }

    /** Whether a tool added the field, as with {@code $jacocoData}, {@code $VALUES} or {@code class$0}. */
    static boolean isGenerated(String field) {
        return field.startsWith("$") || field.startsWith("class$") || field.startsWith("array$");
    }

    /** Whether changes to a class's state are ignored: our classes, the test framework, loggers and Spring's caches. */
    static boolean isInfrastructure(String internalName) {
        return startsWithAny(internalName, INFRASTRUCTURE)
                || isBystander(internalName)
                || Libraries.isEngine(internalName)
                || Libraries.numbersMailParts(internalName)
                || Libraries.isTestDatabase(internalName);
    }

    /** Whether a class's reads of the clock and the machine are ignored: ours, the test framework and loggers. */
    static boolean isBystander(String internalName) {
        return startsWithAny(internalName, BYSTANDERS) || isOurs(internalName);
    }

    static boolean startsWithAny(String name, String[] prefixes) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a class is one of ours, such as the probes and switches that woven user code calls. */
    static boolean isOurs(String internalName) {
        return internalName.startsWith("dev/mocklesstester/guard/")
                || internalName.startsWith("dev/mocklesstester/fork/");
    }

    /** Splits a name into lower-case words at humps, underscores and digits. The list is never empty. */
    private static List<String> split(String name) {
        List<String> words = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= name.length(); i++) {
            boolean isLetter = i < name.length() && Character.isLetter(name.charAt(i));
            if (!isLetter || isHump(name, i)) {
                if (i > start) {
                    words.add(name.substring(start, i).toLowerCase(Locale.ROOT));
                }
                start = isLetter ? i : i + 1;
            }
        }
        return words.isEmpty() ? List.of(name) : words;
    }

    private static boolean isHump(String name, int i) {
        return Character.isUpperCase(name.charAt(i))
                && (i > 0 && Character.isLowerCase(name.charAt(i - 1))
                        || i + 1 < name.length() && Character.isLowerCase(name.charAt(i + 1)));
    }

    static Set<String> words(String text) {
        return Set.of(text.split(" "));
    }
}
