package reach;

import java.util.Map;
import java.util.regex.Pattern;

public final class Values {
    private static final Pattern PLATE = Pattern.compile("[A-Z]{2}-\\d{4}");

    private Values() {}

    public static String number(int a, int b) {
        if (a == 48_611 && b - 977 == a) {
            return "magic numbers"; // reached
        }
        return "no";
    }

    public static String wide(long id) {
        if (id - 17 == 81_985_529_216_486_895L) {
            return "long comparison"; // reached
        }
        return "no";
    }

    public static String real(double reading) {
        if (reading > 1234.5 && reading < 1234.75) {
            return "double comparison"; // reached
        }
        return "no";
    }

    public static String word(String text) {
        if (text.equals(new StringBuilder("emases").reverse().toString())) {
            return "computed string"; // reached
        }
        if (text.startsWith("urn:") && text.endsWith(".xsd")) {
            return "prefix and suffix"; // reached
        }
        return "no";
    }

    public static String command(String name) {
        switch (name) {
            case "rebase":
                return "first label"; // reached
            case "cherry-pick":
                return "second label"; // reached
            default:
                return "no label"; // reached
        }
    }

    public static String setting(Map<String, String> settings) {
        if ("strict".equals(settings.get("parser.mode"))) {
            return "map key and value";
        }
        return "no";
    }

    public static String plate(String text) {
        if (PLATE.matcher(text).matches()) {
            return "compiled pattern"; // reached
        }
        if (text.matches("v\\d+\\.\\d+")) {
            return "inline pattern"; // reached
        }
        return "no";
    }

    public static boolean isHeavy(int grams) {
        return grams > 7350;
    }
}
