package clock;

import clock.internal.FixedHour;

public interface Hour {
    int value();

    boolean isMorning();

    static Hour of(int value) {
        return new FixedHour(value);
    }
}
