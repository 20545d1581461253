package clock.internal;

import clock.Hour;

public final class FixedHour implements Hour {
    private final int value;

    public FixedHour(int value) {
        this.value = value;
    }

    @Override
    public int value() {
        return value;
    }

    @Override
    public boolean isMorning() {
        return value < 12;
    }
}
