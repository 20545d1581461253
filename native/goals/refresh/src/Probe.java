
/** Says what an expression gave, in words that {@code probe.rs} reads. It has to compile at level 8. */
final class MocklessProbe {
    private static final int LONGEST_TEXT = 800;
    private static final int START = 60;
    private static final int MOST_ITEMS = 40;
    private static final int MOST_FRAMES = 24;

    private MocklessProbe() {}

    static void stop(java.lang.String seen) {
        throw new java.lang.Error("mockless saw " + seen);
    }

    static java.lang.String of(boolean value) { return "value " + scalar(value); }
    static java.lang.String of(byte value) { return "value " + scalar(value); }
    static java.lang.String of(char value) { return "value " + scalar(value); }
    static java.lang.String of(short value) { return "value " + scalar(value); }
    static java.lang.String of(int value) { return "value " + scalar(value); }
    static java.lang.String of(long value) { return "value " + scalar(value); }
    static java.lang.String of(float value) { return "value " + scalar(value); }
    static java.lang.String of(double value) { return "value " + scalar(value); }

    static java.lang.String of(java.lang.Object value) {
        if (scalar(value) != null) {
            return "boxed " + scalar(value);
        }
        if (value instanceof java.lang.String) {
            return "start " + hex(((java.lang.String) value).substring(0, START));
        }
        if (value instanceof java.lang.Enum<?>) {
            java.lang.Enum<?> constant = (java.lang.Enum<?>) value;
            return "constant " + constant.getDeclaringClass().getName() + " " + constant.name();
        }
        java.lang.Class<?> element = value.getClass().getComponentType();
        boolean isPlainArray = element != null && (element.isPrimitive() || element == java.lang.String.class);
        java.lang.String items = isPlainArray ? items(value)
                : value instanceof java.util.List<?> ? items(((java.util.List<?>) value).toArray()) : null;
        if (items != null) {
            return (isPlainArray ? "array " + element.getName() : "list") + items;
        }
        java.lang.String text = java.lang.String.valueOf(value.toString());
        boolean says = text.length() <= LONGEST_TEXT && !text.endsWith("@" + java.lang.Integer.toHexString(value.hashCode()));
        return "object " + value.getClass().getName() + " " + (says ? hex(text) : "");
    }

    static java.lang.String thrown(java.lang.Throwable thrown) {
        java.lang.String message = scalar(thrown.getMessage());
        java.lang.String seen = "thrown " + thrown.getClass().getName() + " " + (message == null ? scalar(null) : message);
        java.lang.StackTraceElement[] stack = thrown.getStackTrace();
        for (int i = 0; i < stack.length && i < MOST_FRAMES; i++) {
            seen += " @" + stack[i].getClassName() + "#" + stack[i].getMethodName();
        }
        return seen;
    }

    private static java.lang.String items(java.lang.Object array) {
        java.lang.String items = "";
        for (int i = 0; i < java.lang.reflect.Array.getLength(array); i++) {
            java.lang.String item = scalar(java.lang.reflect.Array.get(array, i));
            if (item == null || i == MOST_ITEMS || items.length() + item.length() > 4 * LONGEST_TEXT) {
                return null;
            }
            items += " " + item;
        }
        return items;
    }

    private static java.lang.String scalar(java.lang.Object value) {
        if (value == null) {
            return "null:";
        }
        java.lang.String type = value.getClass().getName();
        switch (type) {
            case "java.lang.String":
                return value.toString().length() > LONGEST_TEXT ? null : "String:" + hex(value.toString());
            case "java.lang.Character":
                return "Character:" + hex(value.toString());
            case "java.lang.Class":
                java.lang.Class<?> named = (java.lang.Class<?>) value;
                return named.isArray() || named.isPrimitive() ? null : "Class:" + named.getName();
            case "java.lang.Boolean":
            case "java.lang.Byte":
            case "java.lang.Short":
            case "java.lang.Integer":
            case "java.lang.Long":
            case "java.lang.Float":
            case "java.lang.Double":
                return type.substring("java.lang.".length()) + ":" + value;
            default:
                return null;
        }
    }

    private static java.lang.String hex(java.lang.String text) {
        java.lang.StringBuilder hex = new java.lang.StringBuilder();
        for (char unit : text.toCharArray()) {
            hex.append(java.lang.Integer.toHexString(0x10000 | unit).substring(1));
        }
        return hex.toString();
    }
}
