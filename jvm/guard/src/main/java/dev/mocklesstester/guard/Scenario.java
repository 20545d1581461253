package dev.mocklesstester.guard;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Made-up answers from one {@link Source}. A test that has read the source is run once for each scenario of a series,
 * and must do the same in all. The clock stands still in every scenario but those that are about its pace.
 */
public final class Scenario {
    /** Says which end of its range a source answers from. */
    enum Level {
        LOW,
        USUAL,
        HIGH
    }

    /** The last scenario is this far ahead, so a test that fails only after that counts as steady. */
    private static final int YEARS_AHEAD = 50;

    /** The nanoseconds between two reads of the clock, by scenario. They are odd, so that the last digits change. */
    private static final long[] PACES = {0, 7_000_301, 2_003_000_707};

    private static final int NATURAL_DRAWS = 4;

    /** This is the scenario that is running, or null. */
    static volatile Scenario current;

    final Source source;
    final Level level;
    /** This is the time of the first read of the clock, counted from 1970. */
    final long startNanos;

    final long nanosPerRead;
    /** This is the value of every variable that the build does not state, or null if they are all unset. */
    final String variable;

    private Scenario(Source source, Level level, LocalDateTime start, long nanosPerRead, String variable) {
        this.source = source;
        this.level = level;
        this.startNanos =
                TimeUnit.SECONDS.toNanos(start.atZone(ZoneId.systemDefault()).toEpochSecond()) + start.getNano();
        this.nanosPerRead = nanosPerRead;
        this.variable = variable;
    }

    /** Returns a source's series of scenarios. Where its answers have an order, each goes from low to high. */
    public static List<List<Scenario>> seriesFor(Source source) {
        LocalDateTime now = LocalDateTime.now().withNano(123_456_000);
        List<Scenario> series = new ArrayList<>();
        switch (source) {
            case CLOCK:
                for (long pace : PACES) {
                    series.add(new Scenario(source, Level.USUAL, now.plusDays(1).withHour(12), pace, null));
                }
                return List.of(dates(now), series);
            case ENVIRONMENT:
                for (String value : new String[] {null, "1", "true", "other-value"}) {
                    series.add(new Scenario(source, value == null ? Level.USUAL : Level.HIGH, now, 0, value));
                }
                return List.of(series);
            default:
                for (Level level : Level.values()) {
                    int times = source == Source.CHANCE && level == Level.USUAL ? NATURAL_DRAWS : 1;
                    for (int i = 0; i < times; i++) {
                        series.add(new Scenario(source, level, now, 0, null));
                    }
                }
                return List.of(series);
        }
    }

    /** Returns dates that cover every month and day of the week, a leap day, and both ends of each field. */
    private static List<Scenario> dates(LocalDateTime now) {
        int year = now.getYear();
        int leapYear = (year + 8) / 4 * 4;
        List<LocalDateTime> dates = new ArrayList<>(List.of(
                now,
                LocalDate.of(year + 1, 1, 1).atStartOfDay(),
                LocalDate.of(year + 1, 12, 31).atTime(23, 59, 59, 999_999_000),
                LocalDate.of(leapYear, 2, 29).atTime(3, 7, 31, 40_000_000)));
        for (int month = 3; month <= 11; month++) {
            LocalDate day = LocalDate.of(year + 4 * month, month, 1 + month * 7 % 23);
            LocalTime time = LocalTime.of(month * 7 % 24, month * 17 % 60, month * 23 % 60, month * 83_011_000);
            dates.add(day.with(TemporalAdjusters.nextOrSame(DayOfWeek.of(1 + month % 7)))
                    .atTime(time));
        }
        dates.add(now.plusYears(YEARS_AHEAD));
        List<Scenario> series = new ArrayList<>();
        for (LocalDateTime date : dates) {
            series.add(new Scenario(Source.CLOCK, Level.USUAL, date, 0, null));
        }
        return series;
    }

    static Level levelOf(Source source) {
        Scenario scenario = current;
        boolean applies = scenario != null && scenario.source == source && ThreadRole.isGuarded();
        return applies ? scenario.level : Level.USUAL;
    }

    /** Gives user code these answers until {@link #leave}. */
    public void enter() {
        current = this;
    }

    public static void leave() {
        current = null;
    }

    /** Whether the answers may be ones that no real machine gives, so that a static initialiser may refuse them. */
    public boolean isMadeUp() {
        return level != Level.USUAL && (source == Source.ENVIRONMENT || source == Source.MACHINE);
    }
}
