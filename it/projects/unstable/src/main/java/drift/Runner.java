package drift;

/** Behaves differently under Surefire, which nothing but the build's own run can show. */
public class Runner {
    public String name() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getClassName().contains("surefire")) {
                return "surefire";
            }
        }
        return "other";
    }
}
