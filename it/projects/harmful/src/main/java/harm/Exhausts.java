package harm;

public class Exhausts {
    public int harmless(int value) {
        return value > 7 ? 1 : 0;
    }

    public int allocate(int size) {
        return size > 100_000_000 ? new long[size].length : 0;
    }

    public int recurse(int depth) {
        return depth == 0 ? 0 : recurse(depth) + 1;
    }
}
