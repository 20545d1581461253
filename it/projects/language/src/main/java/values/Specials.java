package values;

/** Nothing here takes a double, so these results can only be asserted. */
public class Specials {
    public double undefined() {
        return Math.sqrt(-1);
    }

    public double negativeZero(boolean isZero) {
        return isZero ? -0.0 : 2.5;
    }
}
