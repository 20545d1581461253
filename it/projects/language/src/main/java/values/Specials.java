package values;

/** Nothing here takes a double, so these results can only be asserted. */
public class Specials {
    public double undefined() {
        return Double.NaN;
    }

    public double negativeZero() {
        return -0.0;
    }
}
