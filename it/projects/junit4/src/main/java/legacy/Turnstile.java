package legacy;

public class Turnstile {
    private int credit;

    public void pay(int coins) {
        if (coins <= 0) {
            throw new IllegalArgumentException("pay at least one coin");
        }
        credit += coins;
    }

    public boolean pass() {
        if (credit < 2) {
            return false;
        }
        credit -= 2;
        return true;
    }

    public int getCredit() {
        return credit;
    }
}
