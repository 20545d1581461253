package post;

public class Postage {
    public int cents(int grams) {
        if (grams > 500) {
            return 450;
        }
        return 180;
    }
}
