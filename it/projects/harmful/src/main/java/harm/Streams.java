package harm;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

public class Streams {
    public int harmless(int value) {
        return value > 7 ? 1 : 0;
    }

    public int readInput() throws IOException {
        return System.in.read();
    }

    public void flood() {
        String line = "flood ".repeat(1000);
        while (true) {
            System.out.println(line);
        }
    }

    public boolean closeOutput() throws IOException {
        System.out.close();
        new FileOutputStream(FileDescriptor.out).close();
        return true;
    }
}
