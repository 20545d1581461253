package dev.mocklesstester.guard;

/** One entry of {@code neverCall}: a glob for a class, by simple or full name, and after {@code #} one for a method. */
final class MethodPattern {
    private final String classGlob;
    /** This is null if the entry names a whole class. */
    private final String methodGlob;

    MethodPattern(String entry) {
        int hash = entry.indexOf('#');
        classGlob = (hash < 0 ? entry : entry.substring(0, hash)).trim().replace('$', '.');
        methodGlob = hash < 0 ? null : entry.substring(hash + 1).trim();
    }

    boolean isWholeClass() {
        return methodGlob == null;
    }

    boolean matchesMethod(String name) {
        return !name.equals("<clinit>") && (methodGlob == null || matches(methodGlob, 0, name, 0));
    }

    /** Takes a binary name, with dots or slashes. */
    boolean matchesClass(String className) {
        String binary = className.replace('/', '.');
        if (isJdkName(binary) && classGlob.indexOf('*') >= 0 && !isJdkName(classGlob)) {
            // Whoever writes *Service does not mean ExecutorService.
            return false;
        }
        String full = binary.replace('$', '.');
        return matches(classGlob, 0, full, 0)
                || matches(classGlob, 0, full, binary.lastIndexOf('.') + 1)
                || matches(classGlob, 0, full, full.lastIndexOf('.') + 1);
    }

    static boolean isJdkName(String name) {
        return name.startsWith("java.")
                || name.startsWith("javax.")
                || name.startsWith("jdk.")
                || name.startsWith("sun.")
                || name.startsWith("com.sun.");
    }

    /** Matches a glob by hand, since the classes of regular expressions must not load inside a class transformation. */
    private static boolean matches(String glob, int g, String text, int t) {
        if (g == glob.length()) {
            return t == text.length();
        }
        char wanted = glob.charAt(g);
        if (wanted == '*') {
            return matches(glob, g + 1, text, t) || t < text.length() && matches(glob, g, text, t + 1);
        }
        return t < text.length() && (wanted == '?' || wanted == text.charAt(t)) && matches(glob, g + 1, text, t + 1);
    }
}
