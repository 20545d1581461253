package harm;

public class Unloadable {
    private static final int LIMIT = readLimit();

    private static int readLimit() {
        throw new IllegalStateException("the licence file is missing");
    }

    public boolean allows(int users) {
        return users <= LIMIT;
    }
}
