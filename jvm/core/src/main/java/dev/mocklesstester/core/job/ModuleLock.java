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

/** A file lock that keeps a second run out of a module's work folder. It ends with the process at the latest. */
public final class ModuleLock implements AutoCloseable {
    /** The lock files that this process holds. None is opened twice, as closing either channel drops the lock. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private ModuleLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** Takes the lock, or fails if it is held. Waiting is no use, since the classes would be out of date by then. */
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
            // Go on without a lock, since some network file systems do not support them.
            return true;
        }
    }

    private static MocklessException busy(WorkFolder work) {
        return new MocklessException("Another run of MocklessTester is at work in " + work.root()
                + ", so this one changed nothing. Wait for it to end, or stop it: the next run goes on from where it"
                + " got to. To work side by side, use {option:shard=i/n} in separate checkouts.");
    }
}
