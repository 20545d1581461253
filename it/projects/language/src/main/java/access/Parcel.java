package access;

/** Can be made only through its builder, and has an inner class. */
public final class Parcel {
    private final int grams;

    private Parcel(int grams) {
        this.grams = grams;
    }

    public static Builder builder() {
        return new Builder();
    }

    public boolean isHeavy() {
        return grams > 2000;
    }

    public static final class Builder {
        private int grams;

        private Builder() {}

        public Builder grams(int grams) {
            this.grams = grams;
            return this;
        }

        public Parcel build() {
            return new Parcel(grams);
        }
    }

    public class Label {
        public String print(boolean brief) {
            return brief ? grams + "g" : grams + " grams";
        }
    }
}
