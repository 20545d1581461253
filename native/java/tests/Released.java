class Released {
    private static final List<Map<String, int[]>> ROWS = new ArrayList<>();
    private int first, second;

    static {
        System.setProperty("a", "b");
    }

    @Test(expected = IllegalStateException.class)
    public void operatorsAndNumbers() {
        run(x -> x >>> 2 >= -1.5e-3f, Released::new, 0x1FL, 1_000, .5);
    }

    /** A model's remark. */
    @Test
    void joinedStrings() {
        assertEquals("one, " + "two // " + "\"three\"", join('"', '\'', "\\u0041")); // And one after it.
    }

    @Test
    void textBlock() {
        assertEquals("""
                {"key": "value /* */"}
                  indented \
                \""" ""
                """, json());
    }

    @Test
    void caf\u00e9HasAccents() {
        try {
            caf\u00e9("é \u20ac 😀");
        } catch (RuntimeException expected) {
            // This is the expected outcome.
        }
    }

    private static <T> List<T> listOf(T... items) {
        return Arrays.asList(items);
    }

    private static final class Stub implements Runnable {
        @Override
        public void run() {}
    }
}
