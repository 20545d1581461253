package dev.mocklesstester.guard;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.DosFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Tests the file hooks on this JDK and platform, since a hook for a method that the JDK lacks does nothing. It tries
 * every way to change a file of its own, while the agent is told that the file is outside the scratch folder.
 */
final class Canary {
    private static final FileTime EPOCH = FileTime.fromMillis(0);

    private final Path folder;
    private final Path path;
    private final Path fresh;
    private final Path allowed;
    private final List<String> holes = new ArrayList<>();

    private Canary(Path folder) {
        this.folder = folder;
        this.path = folder.resolve("file");
        this.fresh = folder.resolve("new");
        this.allowed = folder.resolve("allowed");
    }

    /**
     * Names the ways to change a file that the agent does not stop. It works inside {@code scratch}, where the kernel
     * allows changes and so cannot hide a hole. Afterwards, call {@link FileHooks#confineTo} again.
     */
    static List<String> findHoles(Path scratch) throws IOException {
        Canary canary = new Canary(Files.createDirectory(scratch.resolve("canary")));
        FileHooks.confineTo(Files.createDirectory(canary.allowed).toString());
        Files.write(canary.path, new byte[1]);
        canary.tryJavaIo();
        canary.tryJavaNio();
        canary.tryAttributes();
        canary.trySecureStream();
        delete(canary.folder.toFile());
        return canary.holes;
    }

    private void tryJavaIo() throws IOException {
        File file = path.toFile();
        File spare = Files.write(allowed.resolve("for-io"), new byte[1]).toFile();
        attempt("FileOutputStream", () -> new FileOutputStream(file).close());
        attempt("RandomAccessFile", () -> new RandomAccessFile(file, "rw").close());
        attempt("File.createNewFile", fresh.toFile()::createNewFile);
        attempt("File.createTempFile", () -> File.createTempFile("new", null, folder.toFile()));
        attempt("File.mkdir", fresh.toFile()::mkdir);
        attempt("File.setLastModified", () -> file.setLastModified(0));
        attempt("File.setReadOnly", file::setReadOnly);
        attempt("File.setWritable", () -> file.setWritable(true));
        attempt("File.setReadable", () -> file.setReadable(true));
        attempt("File.setExecutable", () -> file.setExecutable(true));
        attempt(
                "File.renameTo, from the file",
                () -> file.renameTo(allowed.resolve("taken").toFile()));
        attempt("File.renameTo, to the file", () -> spare.renameTo(file));
        attempt("File.deleteOnExit", file::deleteOnExit);
        attempt("File.delete", file::delete);
    }

    private void tryJavaNio() throws IOException {
        Path spare = Files.write(allowed.resolve("for-nio"), new byte[1]);
        attempt("Files.newOutputStream", () -> Files.newOutputStream(path).close());
        attempt("Files.newByteChannel", () -> Files.newByteChannel(path, APPEND).close());
        attempt("FileChannel.open", () -> FileChannel.open(path, WRITE).close());
        attempt("AsynchronousFileChannel.open", () -> AsynchronousFileChannel.open(path, WRITE)
                .close());
        attempt("Files.createFile", () -> Files.createFile(fresh));
        attempt("Files.createDirectory", () -> Files.createDirectory(fresh));
        attempt("Files.createSymbolicLink", () -> Files.createSymbolicLink(fresh, spare));
        attempt("Files.createLink", () -> Files.createLink(allowed.resolve("link"), path));
        attempt("Files.copy", () -> Files.copy(spare, fresh));
        attempt("Files.move, from the file", () -> Files.move(path, allowed.resolve("moved")));
        attempt("Files.move, to the file", () -> Files.move(spare, fresh));
        attempt("DELETE_ON_CLOSE", () -> FileChannel.open(path, DELETE_ON_CLOSE).close());
        attempt("Files.delete", () -> Files.delete(path));
        attempt("Files.deleteIfExists", () -> Files.deleteIfExists(path));
    }

    /** Tries each view of a file's attributes. A view is null where the platform lacks it. */
    private void tryAttributes() {
        BasicFileAttributeView basic = Files.getFileAttributeView(path, BasicFileAttributeView.class);
        attempt("setTimes", () -> basic.setTimes(EPOCH, EPOCH, EPOCH));
        attempt("setOwner", () -> Files.setOwner(path, Files.getOwner(folder)));
        PosixFileAttributeView posix = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        if (posix != null) {
            attempt("setTimes of the POSIX view", () -> posix.setTimes(EPOCH, EPOCH, EPOCH));
            attempt("setPermissions", () -> posix.setPermissions(Set.of()));
        }
        DosFileAttributeView dos = Files.getFileAttributeView(path, DosFileAttributeView.class);
        if (dos != null) {
            attempt("setHidden", () -> dos.setHidden(true));
        }
        AclFileAttributeView acl = Files.getFileAttributeView(path, AclFileAttributeView.class);
        if (acl != null) {
            attempt("setAcl", () -> acl.setAcl(List.of()));
        }
        UserDefinedFileAttributeView user = Files.getFileAttributeView(path, UserDefinedFileAttributeView.class);
        if (user != null) {
            attempt("writing a user's attribute", () -> user.write("canary", ByteBuffer.allocate(1)));
            attempt("deleting a user's attribute", () -> user.delete("canary"));
        }
    }

    private void trySecureStream() throws IOException {
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
            if (stream instanceof SecureDirectoryStream) {
                SecureDirectoryStream<Path> secure = (SecureDirectoryStream<Path>) stream;
                Path name = path.getFileName();
                BasicFileAttributeView basic = secure.getFileAttributeView(name, BasicFileAttributeView.class);
                PosixFileAttributeView posix = secure.getFileAttributeView(name, PosixFileAttributeView.class);
                attempt("SecureDirectoryStream.newByteChannel", () -> secure.newByteChannel(name, Set.of(WRITE))
                        .close());
                attempt("SecureDirectoryStream's setTimes", () -> basic.setTimes(EPOCH, EPOCH, null));
                attempt("SecureDirectoryStream's setPermissions", () -> posix.setPermissions(Set.of()));
                attempt("SecureDirectoryStream.move", () -> secure.move(name, secure, fresh.getFileName()));
                attempt("SecureDirectoryStream.deleteFile", () -> secure.deleteFile(name));
                attempt("SecureDirectoryStream.deleteDirectory", () -> secure.deleteDirectory(allowed.getFileName()));
            }
        }
    }

    private void attempt(String way, Change change) {
        Guard.arm();
        try {
            change.make();
        } catch (Blocked | IOException | UnsupportedOperationException judgedBelow) {
            // A refusal by the system says nothing about the agent, so only what the guard has recorded counts.
        } finally {
            Guard.disarm();
        }
        String trip = Guard.takeTrip();
        if (trip == null || !trip.startsWith("file: ")) {
            holes.add(way);
        }
    }

    private static void delete(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        if (children != null) {
            List.of(children).forEach(Canary::delete);
        }
        file.delete();
    }

    private interface Change {
        void make() throws IOException;
    }
}
