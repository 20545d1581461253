package dev.mocklesstester.fork.program;

import dev.mocklesstester.guard.Clock;
import dev.mocklesstester.guard.Platform;
import java.time.Duration;
import java.util.Locale;
import java.util.TimeZone;

/** Changes the date, zone, locale and platform of this JVM, so that the search finds results that depend on them. */
public final class Surroundings {
    private static final long SHIFT =
            Duration.ofDays(500).plusHours(7).plusMillis(1_234_567).toMillis();

    private final Locale locale = Locale.getDefault();
    private final TimeZone zone = TimeZone.getDefault();
    private final Locale otherLocale = locale.getLanguage().equals("de") ? Locale.US : Locale.GERMANY;
    // This zone is west of Greenwich, so instants near the epoch fall on another day and in another year.
    private final TimeZone otherZone = TimeZone.getTimeZone("America/St_Johns");

    /** @param withOtherPlatform whether user code also sees other line ends, and the members of a later JDK */
    public void vary(boolean withOtherPlatform) {
        set(SHIFT, withOtherPlatform, otherLocale, otherZone);
    }

    public void restore() {
        set(0, false, locale, zone);
    }

    private static void set(long clockOffset, boolean isOtherPlatform, Locale locale, TimeZone zone) {
        Clock.setOffsetMillis(clockOffset);
        Platform.vary(isOtherPlatform);
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
    }
}
