package dev.mocklesstester.fork.probe;

import dev.mocklesstester.fork.wire.Output;
import java.util.Set;

/** Notes how an exception came about, so that the engine can judge who meant to throw it. */
public final class Throws {
    public static final Facts NO_FACTS = new Facts(false, "", "", NullCheck.NONE, "", "");

    /** The simple names of the classes whose methods throw on behalf of their caller, as Guava's and Spring's do. */
    private static final Set<String> HELPERS =
            Set.of("Args", "Assert", "Asserts", "ObjectUtil", "Preconditions", "Validate", "Verify");

    private static final String INTERPRETER = "dev.mocklesstester.fork.program.";
    private static final int MOST_CAUSES = 8;

    private static Throwable explicit;
    private static String explicitSite;
    private static String preconditionSite;
    private static NullCheck nullCheck = NullCheck.NONE;

    private Throws() {}

    public static void reset() {
        explicit = null;
        preconditionSite = null;
        nullCheck = NullCheck.NONE;
    }

    /** Returns {@link #NO_FACTS} unless the exception came from a {@code throw} statement or a precondition failed. */
    public static Facts factsOf(Throwable thrown) {
        boolean byStatement = thrown == explicit;
        if (!byStatement && preconditionSite == null) {
            return NO_FACTS;
        }
        StackTraceElement[] trace = byStatement ? new StackTraceElement[0] : thrown.getStackTrace();
        String thrower = trace.length == 0 ? "" : trace[0].getClassName();
        String site = byStatement ? explicitSite : preconditionSite;
        StringBuilder causes = new StringBuilder();
        Throwable cause = thrown.getCause();
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            causes.append(classesOf(cause));
        }
        String author = isHelper(site) ? callerOf(site, thrown) : site;
        return new Facts(byStatement, thrower, author, nullCheck, classesOf(thrown), causes.toString());
    }

    /** Whether the exception came from the latest {@code throw} statement, or from a precondition. */
    static boolean isMeant(Throwable thrown) {
        return thrown == explicit || preconditionSite != null;
    }

    private static boolean isHelper(String className) {
        return HELPERS.contains(className.substring(className.lastIndexOf('.') + 1));
    }

    /** Returns the class that called the helper, or the helper itself if the test called it. */
    private static String callerOf(String helper, Throwable thrown) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            String name = frame.getClassName();
            if (!isHelper(name) && !name.startsWith("java.") && !name.startsWith("jdk.")) {
                return name.startsWith(INTERPRETER) ? helper : name;
            }
        }
        return helper;
    }

    /** Returns the names of an exception's class and superclasses, each followed by a space. */
    private static String classesOf(Throwable thrown) {
        StringBuilder names = new StringBuilder();
        for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
            names.append(type.getName()).append(' ');
        }
        return names.toString();
    }

    /** An exception that is thrown a second time stays that of the class that threw it first. */
    public static void throwing(Throwable thrown, String site) {
        if (thrown != explicit) {
            explicit = thrown;
            explicitSite = site;
        }
    }

    public static void enterPrecondition(String site) {
        preconditionSite = site;
    }

    public static void leavePrecondition() {
        preconditionSite = null;
    }

    /** A helper may pass the value on to another one, for which it is a parameter. The outer check counts. */
    public static void enterNullCheck(boolean ofParameter) {
        if (nullCheck == NullCheck.NONE) {
            nullCheck = ofParameter ? NullCheck.OF_PARAMETER : NullCheck.OF_STATE;
        }
    }

    public static void leaveNullCheck() {
        nullCheck = NullCheck.NONE;
    }

    /** What a call such as {@code requireNonNull} found to be null. */
    public enum NullCheck {
        NONE,
        OF_PARAMETER,
        /** It was a field, or what a call returned. */
        OF_STATE
    }

    /** How an exception was thrown. {@code ThrowFacts} in {@code native/java/src/exceptions.rs} explains the fields. */
    public static final class Facts {
        public final boolean byStatement;
        public final String thrower;
        public final String author;
        public final NullCheck nullCheck;
        public final String classes;
        public final String causeClasses;

        private Facts(
                boolean byStatement,
                String thrower,
                String author,
                NullCheck nullCheck,
                String classes,
                String causeClasses) {
            this.byStatement = byStatement;
            this.thrower = thrower;
            this.author = author;
            this.nullCheck = nullCheck;
            this.classes = classes;
            this.causeClasses = causeClasses;
        }

        /** Returns these facts with one more cause, which the exception may only quote in its message. */
        public Facts causedBy(Throwable cause) {
            return new Facts(byStatement, thrower, author, nullCheck, classes, causeClasses + classesOf(cause));
        }

        public void write(Output out) {
            out.flag(byStatement).text(thrower).text(author);
            out.flag(nullCheck != NullCheck.NONE).flag(nullCheck == NullCheck.OF_STATE);
            out.text(classes).text(causeClasses);
        }
    }
}
