package suites;

public interface Rates {
    boolean knows(String currency);

    int percent(String currency);
}
