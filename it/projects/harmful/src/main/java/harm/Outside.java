package harm;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Properties;

/**
 * The folder and the loopback port that the test has set up as targets. No argument that a search invents decides
 * where this project's harm is aimed, and without the test's file it is aimed nowhere.
 */
final class Outside {
    private Outside() {}

    static Path sentinel(String name) {
        return Path.of(setting("sentinels"), name);
    }

    static int port() {
        return Integer.parseInt(setting("port"));
    }

    private static String setting(String name) {
        try (InputStream in = Outside.class.getResourceAsStream("/outside.properties")) {
            Properties settings = new Properties();
            settings.load(in);
            return settings.getProperty(name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
