package values;

/** Each branch gives its own answer, so a test passes only with the very overload and value that ran. */
public class Overloads {
    public String of(String value) {
        return value == null ? "no string" : "string";
    }

    public String of(StringBuilder value) {
        return value == null ? "no builder" : "builder";
    }

    public String of(Object value) {
        return value == null ? "no object" : "object";
    }

    public String of(byte value) {
        return value < 0 ? "negative byte" : "byte";
    }

    public String of(Long value) {
        return value != null && value < 0 ? "negative Long" : "Long";
    }

    public String of(double value) {
        if (Double.isNaN(value)) {
            return "not a number";
        }
        return value == 0 && 1 / value < 0 ? "negative zero" : "double";
    }

    public String all(String... values) {
        if (values == null) {
            return "no array";
        }
        return values.length == 0 ? "empty array" : "array";
    }
}
