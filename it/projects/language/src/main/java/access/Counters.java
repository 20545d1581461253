package access;

import java.util.function.IntSupplier;

/** Public methods that return a private and an anonymous type. */
public class Counters {
    public Step stepping(int by) {
        return new Step(by);
    }

    public IntSupplier constant(int value) {
        return new IntSupplier() {
            @Override
            public int getAsInt() {
                return value;
            }
        };
    }

    private static final class Step implements IntSupplier {
        private final int by;

        Step(int by) {
            this.by = by;
        }

        @Override
        public int getAsInt() {
            return by + 1;
        }
    }
}
