package trouble;

public class Sign {
    public int of(int number) {
        return number < 0 ? -1 : 1;
    }
}
