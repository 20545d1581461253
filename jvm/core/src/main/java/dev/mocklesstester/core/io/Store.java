package dev.mocklesstester.core.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParseException;
import dev.mocklesstester.core.MocklessException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Reads and writes the files of one kind that a run leaves to later runs. The format and the rules for damaged, older
 * and newer files are those of {@code native/store}, and both sides are tested against the samples in {@code wire/store}.
 */
public final class Store<T> {
    private final String kind;
    private final int version;
    private final boolean isCache;
    private final Class<T> type;

    private Store(String kind, int version, boolean isCache, Class<T> type) {
        this.kind = kind;
        this.version = version;
        this.isCache = isCache;
        this.type = type;
    }

    /** A store for what a later run can make again. A file of an older version is simply replaced. */
    public static <T> Store<T> ofCache(String kind, int version, Class<T> type) {
        return new Store<>(kind, version, true, type);
    }

    /** A store for what no run can make again. A file of an older version is set aside. */
    public static <T> Store<T> ofRecord(String kind, int version, Class<T> type) {
        return new Store<>(kind, version, false, type);
    }

    /** Gives nothing if there is no file, or none that can be used. */
    public Optional<T> load(Path file, Consumer<String> warn) {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try {
            byte[] bytes = read(file);
            int found = versionOf(bytes);
            if (found == version) {
                int start = firstLine(version).length();
                try (var body = new GZIPInputStream(new ByteArrayInputStream(bytes, start, bytes.length - start))) {
                    return Optional.ofNullable(Json.GSON.fromJson(new String(body.readAllBytes(), UTF_8), type));
                }
            } else if (found == 0) {
                warn.accept(setAsideDamaged(file));
            } else if (!isCache) {
                warn.accept(setAside(file, ".old", "is from an older MocklessTester"));
            }
        } catch (IOException | JsonParseException damaged) {
            warn.accept(setAsideDamaged(file));
        } catch (MocklessException leftAlone) {
            warn.accept(leftAlone.getMessage());
        }
        return Optional.empty();
    }

    /** @throws MocklessException if the file cannot be written, or the one that is there must be left alone */
    public void save(Path file, T value) {
        if (Files.exists(file)) {
            read(file);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(firstLine(version).getBytes(UTF_8));
        try (OutputStream body = new GZIPOutputStream(bytes)) {
            body.write(Json.GSON.toJsonTree(value).toString().getBytes(UTF_8));
        } catch (IOException e) {
            throw MocklessException.io("write " + file, e);
        }
        Disk.writeAtomically(file, bytes.toByteArray());
    }

    /** Renames a damaged file, and gives the warning that says so. */
    public static String setAsideDamaged(Path file) {
        return setAside(file, ".damaged", "is damaged");
    }

    /** Reads the bytes of a file, and refuses one from a newer version. */
    private byte[] read(Path file) {
        byte[] bytes = Disk.read(file);
        if (versionOf(bytes) > version) {
            throw new MocklessException(
                    file + " is from a newer MocklessTester, and was left as it is. Upgrade, or pass"
                            + " {option:stateDir=FOLDER} to keep this run's state apart.");
        }
        return bytes;
    }

    /** Returns the format version from the first line, or 0 if that line is not the header of this kind of file. */
    private int versionOf(byte[] bytes) {
        Matcher line = Pattern.compile(firstLine("(\\d{1,9})")).matcher(new String(bytes, ISO_8859_1));
        return line.lookingAt() ? Integer.parseInt(line.group(1)) : 0;
    }

    private String firstLine(Object version) {
        return "mocklesstester " + kind + " " + version + "\n";
    }

    /** Renames a file to a name that is still free, so that no earlier one is lost, and returns a warning. */
    private static String setAside(Path file, String suffix, String problem) {
        String aside = file + suffix;
        while (Files.exists(Path.of(aside))) {
            aside += "~";
        }
        try {
            Files.move(file, Path.of(aside));
            return file + " " + problem + ", so it starts afresh. The old file is now " + aside + ".";
        } catch (IOException e) {
            return file + " " + problem + ", and could not be set aside: " + e + ". Move or delete it.";
        }
    }
}
