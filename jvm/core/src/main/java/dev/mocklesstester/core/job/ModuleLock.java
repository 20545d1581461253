package dev.mocklesstester.core.job;

import dev.mocklesstester.core.MocklessException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a second run out of a module's work folder. The system releases it when the process ends, however that is. */
public final class ModuleLock implements AutoCloseable {
    /** Closing any channel to a file drops the whole process's lock on it, so a second one must not be opened. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private ModuleLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** A second run is refused rather than kept waiting: what it has compiled would be out of date by its turn. */
    public static ModuleLock take(WorkFolder work) {
        Path file = work.root().resolve("lock");
        if (!HELD.add(file)) {
            throw busy(work);
        }
        ModuleLock lock;
        try {
            Files.createDirectories(work.root());
            lock = new ModuleLock(file, FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
        } catch (IOException e) {
            HELD.remove(file);
            throw MocklessException.io("create " + file, e);
        }
        if (!lock.acquire()) {
            lock.close();
            throw busy(work);
        }
        return lock;
    }

    /** Does the work with the lock held. */
    public static void during(WorkFolder work, Runnable run) {
        ModuleLock lock = take(work);
        try {
            run.run();
        } finally {
            lock.close();
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw MocklessException.io("release " + file, e);
        } finally {
            HELD.remove(file);
        }
    }

    private boolean acquire() {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldThroughAnotherLoader) {
            return false;
        } catch (IOException withoutLocks) {
            // Some network file systems have none, which is no reason not to work there.
            return true;
        }
    }

    private static MocklessException busy(WorkFolder work) {
        return new MocklessException("Another run of MocklessTester is at work in " + work.root()
                + ", so this one changed nothing. Wait for it to end, or stop it: the next run goes on from where it"
                + " got to. To work side by side, use {option:shard=i/n} in separate checkouts.");
    }
}
