package dev.mocklesstester.fork.check;

import dev.mocklesstester.fork.gate.run.StaticField;
import dev.mocklesstester.fork.probe.Checked;
import dev.mocklesstester.guard.Platform;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TimeZone;

/** The JDK's own settings at one moment. A new loader does not reset them, so they are put back after each run. */
final class JdkSettings {
    private final Locale locale = Locale.getDefault();
    private final Locale format = Locale.getDefault(Locale.Category.FORMAT);
    private final Locale display = Locale.getDefault(Locale.Category.DISPLAY);
    private final TimeZone zone = TimeZone.getDefault();
    private final Charset charset = Charset.defaultCharset();
    private final Properties properties = System.getProperties();
    private final Map<Object, Object> values = new HashMap<>(properties);
    private final InputStream in = System.in;
    private final PrintStream out = System.out;
    private final PrintStream err = System.err;

    static void vary(Command.Variation variation) throws ReflectiveOperationException {
        if (variation.locale != null) {
            Locale.setDefault(Locale.forLanguageTag(variation.locale));
        }
        if (variation.zone != null) {
            TimeZone.setDefault(TimeZone.getTimeZone(variation.zone));
        }
        if (variation.charset != null) {
            setCharset(Charset.forName(variation.charset));
        }
        if (variation.hashCapacity != null) {
            Checked.hashCapacity = variation.hashCapacity;
        }
        Platform.vary(variation.otherPlatform);
    }

    /** Puts everything back, and adds the kinds of settings that had changed to {@code changed}. */
    void restore(List<String> changed) throws ReflectiveOperationException {
        Platform.vary(false);
        Checked.hashCapacity = Checked.USUAL_CAPACITY;
        if (!Charset.defaultCharset().equals(charset)) {
            setCharset(charset);
        }
        if (!locale.equals(Locale.getDefault()) || !format.equals(Locale.getDefault(Locale.Category.FORMAT))) {
            changed.add("locale");
        }
        Locale.setDefault(locale);
        Locale.setDefault(Locale.Category.FORMAT, format);
        Locale.setDefault(Locale.Category.DISPLAY, display);
        if (!zone.equals(TimeZone.getDefault())) {
            changed.add("zone");
            TimeZone.setDefault(zone);
        }
        if (System.in != in || System.out != out || System.err != err) {
            changed.add("stream");
            System.setIn(in);
            System.setOut(out);
            System.setErr(err);
        }
        if (System.getProperties() != properties) {
            System.setProperties(properties);
        }
        Map<Object, Object> now = new HashMap<>(properties);
        if (!Objects.equals(now, values)) {
            changed.add("property");
            now.keySet().stream().filter(key -> !values.containsKey(key)).forEach(properties::remove);
            properties.putAll(values);
        }
    }

    private static void setCharset(Charset charset) throws ReflectiveOperationException {
        new StaticField(Charset.class.getDeclaredField("defaultCharset")).set(charset);
    }
}
