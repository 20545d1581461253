package drift;

import java.io.File;
import java.time.LocalDate;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** Only the first method gives the same answer everywhere and always. */
public class Moving {
    public int steady(int value) {
        return value > 7 ? 1 : 0;
    }

    public String identity() {
        return new Object().toString();
    }

    public String hashOrder() {
        return new HashSet<>(List.of(TimeUnit.values())).toString();
    }

    public String saltedOrder() {
        return Set.of("left", "right").toString();
    }

    public long clock() {
        return System.currentTimeMillis() / 3_600_000;
    }

    public int year() {
        return LocalDate.now().getYear();
    }

    public String upperCase() {
        return "title".toUpperCase();
    }

    public String decimal() {
        return String.format("%.1f", 0.5);
    }

    public String epoch() {
        return new Date(0).toString();
    }

    public int encodedLength() {
        return "\u00e9".getBytes().length;
    }

    public String tempPath() {
        return System.getProperty("java.io.tmpdir");
    }

    public String absolutePath() {
        return new File("data.csv").getAbsolutePath();
    }

    public boolean coin() {
        return new Random().nextBoolean();
    }

    public String id() {
        return UUID.randomUUID().toString();
    }
}
