package dev.mocklesstester.core.io;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.function.Predicate;
import java.util.zip.CRC32C;

/** A SHA-256 of text, files and folders that does not depend on time stamps or on where the files are. */
public final class Digest {
    private final MessageDigest sha256;

    public Digest() {
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256", e);
        }
    }

    public static String of(byte[] content) {
        Digest digest = new Digest();
        digest.sha256.update(content);
        return digest.hex();
    }

    public Digest add(String text) {
        return add(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Adds a jar, or the files of a folder. {@code counts} chooses among those by their relative paths. */
    public Digest addClasspathEntry(Path entry, Predicate<Path> counts) {
        if (Files.isRegularFile(entry)) {
            // Jars can add up to gigabytes, and a checksum is many times faster than SHA-256.
            CRC32C checksum = new CRC32C();
            checksum.update(Disk.read(entry));
            return add(entry.getFileName() + ":" + checksum.getValue());
        }
        for (Path file : Disk.filesBelow(entry)) {
            if (counts.test(file)) {
                add(file.toString()).add(Disk.read(entry.resolve(file)));
            }
        }
        return this;
    }

    public String hex() {
        return String.format("%064x", new BigInteger(1, sha256.digest()));
    }

    private Digest add(byte[] bytes) {
        sha256.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
        sha256.update(bytes);
        return this;
    }
}
