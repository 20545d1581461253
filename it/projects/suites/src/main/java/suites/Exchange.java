package suites;

public class Exchange {
    private final Rates rates;

    public Exchange(Rates rates) {
        this.rates = rates;
    }

    public int convert(int cents, String currency) {
        return rates.knows(currency) ? cents * rates.percent(currency) / 100 : -1;
    }

    public String suite() {
        return System.getProperty("suite", "usual");
    }
}
