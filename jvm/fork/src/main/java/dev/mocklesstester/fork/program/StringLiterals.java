package dev.mocklesstester.fork.program;

/**
 * Interns strings as javac's literals are, since some code compares them with ==. Programs repeat their parents'
 * literals, so a small cache spares most of the calls into the JVM's own table.
 */
final class StringLiterals {
    private static final String[] RECENT = new String[4096];

    private StringLiterals() {}

    static String intern(String text) {
        int slot = text.hashCode() & (RECENT.length - 1);
        if (!text.equals(RECENT[slot])) {
            RECENT[slot] = text.intern();
        }
        return RECENT[slot];
    }
}
