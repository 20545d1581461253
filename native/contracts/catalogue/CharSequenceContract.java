class CharSequenceContract {
    /**
     * toString holds the characters of the sequence, in their order.
     * @see CharSequence#toString
     * @see CharSequence#length
     */
    static boolean toStringHoldsTheCharacters(CharSequence text) {
        return charactersOf(text).equals(text.toString());
    }

    /**
     * charAt throws IndexOutOfBoundsException for an index before the start or at the length.
     * @see CharSequence#charAt
     */
    static boolean charAtRejectsAnIndexOutside(CharSequence text) {
        return isOutOfBounds(() -> text.charAt(-1)) && isOutOfBounds(() -> text.charAt(text.length()));
    }

    /**
     * subSequence holds the characters from its start up to, but without, its end.
     * @see CharSequence#subSequence
     */
    static boolean subSequenceHoldsTheRange(CharSequence text, int start, int end) {
        return charactersOf(text).substring(start, end).equals(charactersOf(text.subSequence(start, end)));
    }

    /**
     * subSequence throws IndexOutOfBoundsException for an end past the length.
     * @see CharSequence#subSequence
     */
    static boolean subSequenceRejectsAnEndOutside(CharSequence text) {
        return isOutOfBounds(() -> text.subSequence(0, text.length() + 1));
    }

    private static String charactersOf(CharSequence text) {
        StringBuilder characters = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            characters.append(text.charAt(i));
        }
        return characters.toString();
    }

    private static boolean isOutOfBounds(Runnable call) {
        try {
            call.run();
            return false;
        } catch (IndexOutOfBoundsException expected) {
            return true;
        }
    }
}
