package dev.mocklesstester.fork.snapshot;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;

/** Says how a test would write a value of one of the JDK's value classes. */
final class JdkValues {
    private static final String NEW = "<init>";
    private static final int MOST_DIGITS = 60;

    /** Each of these has a {@code parse} that reads what its {@code toString} writes. */
    private static final Set<Class<?>> PARSED = Set.of(
            Instant.class,
            LocalTime.class,
            LocalDateTime.class,
            OffsetDateTime.class,
            ZonedDateTime.class,
            Period.class,
            YearMonth.class);

    private JdkValues() {}

    /** Returns the name of a class, that of its factory or constructor, and the arguments. It is null for any other. */
    static List<Object> recipeOf(Object value) {
        Class<?> type = value.getClass();
        String name = type.getName();
        if (type.getClassLoader() != null) {
            return null;
        }
        if (PARSED.contains(type)) {
            return List.of(name, "parse", value.toString());
        }
        if (value instanceof BigDecimal) {
            return ((BigDecimal) value).precision() <= MOST_DIGITS ? List.of(name, NEW, value.toString()) : null;
        }
        if (value instanceof BigInteger) {
            return ofInteger((BigInteger) value);
        }
        if (value instanceof LocalDate) {
            LocalDate date = (LocalDate) value;
            return List.of(name, "of", date.getYear(), date.getMonthValue(), date.getDayOfMonth());
        }
        if (value instanceof Duration) {
            return ofDuration((Duration) value);
        }
        if (type == Date.class) {
            return List.of(name, NEW, ((Date) value).getTime());
        }
        if (value instanceof UUID) {
            return List.of(name, "fromString", value.toString());
        }
        if (value instanceof URI) {
            return List.of(name, "create", value.toString());
        }
        if (value instanceof Currency) {
            return List.of(name, "getInstance", value.toString());
        }
        if (value instanceof ZoneId) {
            return List.of(ZoneId.class.getName(), "of", value.toString());
        }
        if (value instanceof Charset) {
            return List.of(Charset.class.getName(), "forName", value.toString());
        }
        if (value instanceof Locale) {
            String tag = ((Locale) value).toLanguageTag();
            return Locale.forLanguageTag(tag).equals(value) ? List.of(name, "forLanguageTag", tag) : null;
        }
        return null;
    }

    private static List<Object> ofInteger(BigInteger number) {
        String name = BigInteger.class.getName();
        if (number.bitLength() < Integer.SIZE) {
            return List.of(name, "valueOf", number.intValue());
        }
        // A decimal digit holds a little more than three bits.
        return number.bitLength() <= 3 * MOST_DIGITS ? List.of(name, NEW, number.toString()) : null;
    }

    private static List<Object> ofDuration(Duration duration) {
        String name = Duration.class.getName();
        int seconds = (int) duration.getSeconds();
        if (seconds != duration.getSeconds() || duration.getNano() != 0) {
            return List.of(name, "parse", duration.toString());
        }
        if (seconds == 0 || seconds % 60 != 0) {
            return List.of(name, "ofSeconds", seconds);
        }
        if (seconds % 3600 != 0) {
            return List.of(name, "ofMinutes", seconds / 60);
        }
        return List.of(name, "ofHours", seconds / 3600);
    }
}
