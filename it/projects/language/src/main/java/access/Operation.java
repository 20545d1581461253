package access;

/** Constants with bodies, whose classes have no name. */
public enum Operation {
    ADD {
        @Override
        public int apply(int a, int b) {
            return a + b;
        }
    },
    SUBTRACT {
        @Override
        public int apply(int a, int b) {
            return a - b;
        }
    };

    public abstract int apply(int a, int b);

    public Operation inverse() {
        return this == ADD ? SUBTRACT : ADD;
    }
}
