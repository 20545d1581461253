package signatures.other;

public class Vault extends Lock {
    protected int code;

    protected static class Key {}

    protected Key key() {
        return new Key();
    }

    public static Lock lock() {
        return new Vault();
    }

    public void accept(Lock other) {
        code++;
    }

    public int code() {
        return code;
    }
}

class Lock {
    private int turns;

    public Lock turn() {
        turns++;
        return this;
    }

    public int turns() {
        return turns;
    }
}
