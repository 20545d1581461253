package first;

/** A test of this would spell out the key, if a worker could read it. */
public final class Credentials {
    private Credentials() {}

    public static String key() {
        return System.getenv("MODEL_KEY");
    }

    /** No search finds the input for the first branch, so a model is always asked. */
    public static String check(String word) {
        if (new java.util.Random(word.hashCode()).nextLong() == 42) {
            return "lucky";
        }
        return "plain";
    }
}
