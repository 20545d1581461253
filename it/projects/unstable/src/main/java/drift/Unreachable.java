package drift;

public final class Unreachable {
    private Unreachable() {}

    public int twice(int value) {
        return value > 0 ? 2 * value : 0;
    }
}
