package dev.mocklesstester.guard;

import java.util.Locale;
import java.util.Set;

/** What the names of members say about their purpose. Bytecode alone cannot tell a cache from a registry. */
final class Names {
    private static final Set<String> CACHE_WORDS = words("cache caches cached memo memos memoized intern interned"
            + " interner pool pools recycler lru buffer buffers buf scratch");
    private static final Set<String> COMMAND_WORDS = words("set add put register unregister deregister remove clear"
            + " reset install uninstall enable disable increment decrement next push pop poll take update configure"
            + " start stop open close shutdown lock unlock freeze toggle subscribe unsubscribe define record save");
    private static final Set<String> INITIALISER_WORDS = words("init initialize initialise ensure load lazy");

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
        String[] words = split(method);
        boolean isDelegate = words.length > 1 && words[0].equals("do");
        return COMMAND_WORDS.contains(words[isDelegate ? 1 : 0]);
    }

    static boolean isInitialiser(String method) {
        return INITIALISER_WORDS.contains(split(method)[0]);
    }

    /** Such as {@code $jacocoData}, {@code $VALUES}, {@code $SwitchMap$...} and {@code class$0}. */
    static boolean isGenerated(String field) {
        return field.startsWith("$") || field.startsWith("class$") || field.startsWith("array$");
    }

    /** Classes whose state is no test's business: ours, the test framework and loggers. */
    static boolean isInfrastructure(String className) {
        String name = className.replace('/', '.');
        return name.startsWith("dev.mocklesstester.")
                || name.startsWith("org.junit.")
                || name.startsWith("org.slf4j.")
                || name.startsWith("ch.qos.logback.")
                || name.startsWith("org.apache.logging.")
                || name.startsWith("org.apache.log4j.")
                || name.startsWith("org.apache.commons.logging.");
    }

    /** In lower case, at humps, underscores and digits; never empty. */
    private static String[] split(String name) {
        StringBuilder spaced = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            boolean followsLower = i > 0 && Character.isLowerCase(name.charAt(i - 1));
            boolean precedesLower = i + 1 < name.length() && Character.isLowerCase(name.charAt(i + 1));
            if (Character.isUpperCase(c) && (followsLower || precedesLower)) {
                spaced.append(' ');
            }
            spaced.append(Character.isLetter(c) ? c : ' ');
        }
        return spaced.toString().trim().toLowerCase(Locale.ROOT).split(" +");
    }

    private static Set<String> words(String text) {
        return Set.of(text.split(" "));
    }
}
