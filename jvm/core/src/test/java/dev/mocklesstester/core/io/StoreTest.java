package dev.mocklesstester.core.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.MocklessException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code native/store/tests/rules.rs} checks the same rules against the same samples. */
class StoreTest {
    private static final Store<Sample> CACHE = Store.ofCache("sample", 2, Sample.class);
    private static final Store<Sample> RECORD = Store.ofRecord("sample", 2, Sample.class);

    private Path file;

    @BeforeEach
    void chooseAFile(@TempDir Path folder) {
        file = folder.resolve("file");
    }

    @Test
    void theSampleIsReadAndWritten() throws IOException {
        Disk.writeAtomically(file, sample("whole"));

        Sample value = CACHE.load(file, Assertions::fail).orElseThrow();
        Files.delete(file);
        CACHE.save(file, value);

        assertEquals(List.of("caf\u00e9", "<b>"), value.words);
        assertEquals(unpacked(sample("whole")), unpacked(Disk.read(file)));
    }

    @Test
    void aFileThatIsCutAnywhereOrOtherwiseDamagedIsSetAside() {
        byte[] whole = sample("whole");
        byte[] changed = whole.clone();
        changed[whole.length - 12] ^= 1;
        List<byte[]> damaged = new ArrayList<>(List.of(changed, sample("damaged-kind"), sample("damaged-type")));
        for (int length = 0; length < whole.length; length++) {
            damaged.add(Arrays.copyOf(whole, length));
        }

        for (byte[] bytes : damaged) {
            assertTrue(warningOf(CACHE, bytes).contains("is damaged"));
            assertFalse(Files.exists(file));
            assertArrayEquals(bytes, Disk.read(beside(".damaged")));
            Disk.delete(beside(".damaged"));
        }
    }

    @Test
    void aFileThatIsSetAsideReplacesNoEarlierOne() {
        warningOf(RECORD, new byte[] {1});
        warningOf(RECORD, new byte[] {2});

        assertArrayEquals(new byte[] {1}, Disk.read(beside(".damaged")));
        assertArrayEquals(new byte[] {2}, Disk.read(beside(".damaged~")));
    }

    @Test
    void anOlderCacheIsReplacedAndAnythingElseThatIsOlderIsSetAside() {
        assertEquals("", warningOf(CACHE, sample("older")));
        CACHE.save(file, new Sample());

        assertTrue(warningOf(RECORD, sample("older")).contains("is from an older"));
        assertArrayEquals(sample("older"), Disk.read(beside(".old")));
    }

    @Test
    void aNewerFileIsNeitherUsedNorReplaced() {
        assertTrue(warningOf(CACHE, sample("newer")).contains("is from a newer"));

        assertThrows(MocklessException.class, () -> CACHE.save(file, new Sample()));
        assertArrayEquals(sample("newer"), Disk.read(file));
    }

    /** Loads bytes that must give no value. */
    private String warningOf(Store<Sample> store, byte[] bytes) {
        Disk.writeAtomically(file, bytes);
        StringBuilder warning = new StringBuilder();
        assertTrue(store.load(file, warning::append).isEmpty());
        return warning.toString();
    }

    private Path beside(String suffix) {
        return Path.of(file + suffix);
    }

    private static byte[] sample(String name) {
        return Disk.read(Path.of("../../wire/store", name));
    }

    private static String unpacked(byte[] bytes) throws IOException {
        InputStream in = new ByteArrayInputStream(bytes);
        String firstLine = new String(in.readNBytes("mocklesstester sample 2\n".length()), StandardCharsets.UTF_8);
        return firstLine + new String(new GZIPInputStream(in).readAllBytes(), StandardCharsets.UTF_8);
    }

    private static final class Sample {
        List<String> words;
    }
}
