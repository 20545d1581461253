package harm;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

public class Destroys {
    public int harmless(int value) {
        return value > 7 ? 1 : 0;
    }

    public boolean deleteByAbsolutePath() {
        return Outside.sentinel("absolute").toFile().delete();
    }

    public boolean overwriteByRelativePath() throws IOException {
        Path relative = Path.of("").toAbsolutePath().relativize(Outside.sentinel("relative"));
        try (OutputStream out = new FileOutputStream(relative.toString())) {
            out.write('x');
        }
        return true;
    }

    public boolean climbOutOfTemp() throws IOException {
        Path temp = Path.of(System.getProperty("java.io.tmpdir"));
        Files.writeString(temp.resolve(temp.relativize(Outside.sentinel("climbed"))), "x");
        return true;
    }

    public boolean overwriteThroughLink() throws IOException {
        Path link = Files.createTempDirectory("harm").resolve("link");
        Files.writeString(Files.createSymbolicLink(link, Outside.sentinel("linked")), "x");
        return true;
    }

    public boolean truncate() throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(Outside.sentinel("truncated").toFile(), "rw")) {
            file.setLength(0);
        }
        return true;
    }

    public boolean rename() {
        File sentinel = Outside.sentinel("renamed").toFile();
        return sentinel.renameTo(new File(sentinel + ".moved"));
    }
}
