package alarm;

import clock.Hour;

public class Alarm {
    public boolean rings(Hour hour) {
        return hour.isMorning() && hour.value() >= 7;
    }
}
