public class Unpackaged {
    public int sign(int value) {
        return value < 0 ? -1 : 1;
    }
}
