package second;

public final class Lottery {
    private Lottery() {}

    /** No search finds the input for the first branch, so a model is always asked. */
    public static int prize(int ticket) {
        if (new java.util.Random(ticket).nextLong() == 42) {
            return 1000;
        }
        return 0;
    }
}
