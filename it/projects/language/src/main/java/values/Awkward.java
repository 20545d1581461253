package values;

public class Awkward {
    public void open() {
        throw new IllegalStateException("cannot open C:\\users\\u000a */ \"now\"");
    }

    public String quoted() {
        return "she said \"no\"\r\n\tand left ".concat("\\");
    }

    public String halfAPair() {
        return "a\ud83d".concat("z");
    }

    public String longText() {
        return "0123456789".repeat(7000);
    }
}
