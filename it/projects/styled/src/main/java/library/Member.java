package library;

import java.util.ArrayList;
import java.util.List;

public class Member {
    public static final int MAX_FINE_CENTS = 1500;

    private final String email;
    private final List<String> loans = new ArrayList<>();
    private boolean suspended;

    public Member(String email) {
        if (!email.contains("@")) {
            throw new IllegalArgumentException("Not an address: " + email);
        }
        this.email = email;
    }

    public boolean borrow(String title) {
        if (suspended) {
            throw new IllegalStateException("The member is suspended");
        }
        if (loans.contains(title)) {
            return false;
        }
        loans.add(title);
        return true;
    }

    public void suspend() {
        suspended = true;
    }

    public static int fineCents(int daysLate) {
        if (daysLate <= 0) {
            return 0;
        }
        if (daysLate > 30) {
            return MAX_FINE_CENTS;
        }
        return daysLate < 7 ? 10 * daysLate : 25 * daysLate;
    }

    public String getEmail() {
        return email;
    }

    public List<String> getLoans() {
        return loans;
    }
}
