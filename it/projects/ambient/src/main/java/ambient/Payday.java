package ambient;

import java.time.LocalDate;

/** Depends on the day of the month. */
public class Payday {
    public int pay(int wage) {
        if (wage < 0) {
            throw new IllegalArgumentException("wage is negative");
        }
        return LocalDate.now().getDayOfMonth() == 27 ? wage : 0;
    }

    public boolean isToday() {
        return LocalDate.now().getDayOfMonth() == 27;
    }
}
