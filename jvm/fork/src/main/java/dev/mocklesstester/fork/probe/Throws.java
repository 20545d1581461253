package dev.mocklesstester.fork.probe;

import dev.mocklesstester.fork.wire.Output;

/** Notes how an exception came about, so that the engine can judge whether it was deliberate. */
public final class Throws {
    public static final Facts NO_FACTS = new Facts(false, "", "", "");

    private static Throwable explicit;
    private static boolean inPrecondition;

    private Throws() {}

    public static void reset() {
        explicit = null;
        inPrecondition = false;
    }

    /** Returns {@link #NO_FACTS} unless the exception came from a {@code throw} statement or a precondition failed. */
    public static Facts factsOf(Throwable thrown) {
        if (thrown != explicit && !inPrecondition) {
            return NO_FACTS;
        }
        StackTraceElement[] trace = thrown == explicit ? new StackTraceElement[0] : thrown.getStackTrace();
        String thrower = trace.length == 0 ? "" : trace[0].getClassName();
        return new Facts(thrown == explicit, thrower, classesOf(thrown), classesOf(thrown.getCause()));
    }

    /** Returns the names of an exception's class and superclasses, each followed by a space. */
    private static String classesOf(Throwable thrown) {
        StringBuilder names = new StringBuilder();
        for (Class<?> type = thrown == null ? null : thrown.getClass(); type != null; type = type.getSuperclass()) {
            names.append(type.getName()).append(' ');
        }
        return names.toString();
    }

    public static void throwing(Throwable thrown) {
        explicit = thrown;
    }

    public static void enterPrecondition() {
        inPrecondition = true;
    }

    public static void leavePrecondition() {
        inPrecondition = false;
    }

    /** How an exception was thrown. {@code ThrowFacts} in {@code native/java/src/exceptions.rs} explains the fields. */
    public static final class Facts {
        public final boolean byStatement;
        public final String thrower;
        public final String classes;
        public final String causeClasses;

        private Facts(boolean byStatement, String thrower, String classes, String causeClasses) {
            this.byStatement = byStatement;
            this.thrower = thrower;
            this.classes = classes;
            this.causeClasses = causeClasses;
        }

        public void write(Output out) {
            out.flag(byStatement).text(thrower).text(classes).text(causeClasses);
        }
    }
}
