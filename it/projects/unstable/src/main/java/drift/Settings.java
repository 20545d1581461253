package drift;

import java.util.Locale;

public class Settings {
    private static int retries = 3;

    public int retries() {
        return retries;
    }

    public int steady(int value) {
        return value > 7 ? 1 : 0;
    }

    public boolean disableRetries() {
        retries = 0;
        return true;
    }

    public boolean goOffline() {
        System.setProperty("drift.offline", "true");
        return true;
    }

    public boolean speakKorean() {
        Locale.setDefault(Locale.KOREA);
        return true;
    }
}
