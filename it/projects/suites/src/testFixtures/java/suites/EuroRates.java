package suites;

public class EuroRates implements Rates {
    @Override
    public boolean knows(String currency) {
        return "EUR".equals(currency);
    }

    @Override
    public int percent(String currency) {
        return 110;
    }
}
