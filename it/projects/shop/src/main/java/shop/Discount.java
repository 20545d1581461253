package shop;

public class Discount {
    public int percent(int items) {
        if (items >= 10) {
            return 15;
        }
        return 0;
    }

    public boolean isValid(String code) {
        return code.equals("WINTER");
    }
}
