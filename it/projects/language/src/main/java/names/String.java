package names;

/** Hides java.lang.String from its whole package. */
public class String {
    public java.lang.String note(java.lang.String tuning) {
        return tuning.isEmpty() ? "E" : tuning.substring(0, 1);
    }
}
