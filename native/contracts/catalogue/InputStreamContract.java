import java.io.IOException;
import java.io.InputStream;

class InputStreamContract {
    /**
     * read gives a byte from 0 to 255, or -1 at the end.
     * @see InputStream#read()
     */
    static boolean readStaysInRange(InputStream stream) throws IOException {
        for (int i = 0; i < 100; i++) {
            int next = stream.read();
            if (next < -1 || next > 255) {
                return false;
            }
        }
        return true;
    }

    /**
     * Reading into an array gives the same bytes as reading one by one, and -1 only at the end.
     * @see InputStream#read(byte[], int, int)
     */
    static boolean bulkReadAgreesWithSingleReads(InputStream stream, InputStream twin) throws IOException {
        byte[] buffer = new byte[5];
        for (int round = 0; round < 20; round++) {
            int count = stream.read(buffer, 2, 3);
            if (count == -1) {
                return twin.read() == -1;
            }
            for (int i = 0; i < count && count <= 3; i++) {
                if ((buffer[2 + i] & 255) != twin.read()) {
                    return false;
                }
            }
            if (count < 1 || count > 3) {
                return false;
            }
        }
        return true;
    }

    /**
     * Asked for no bytes while some are left, read returns 0.
     * @see InputStream#read(byte[], int, int)
     */
    static boolean emptyReadReturnsZero(InputStream stream, InputStream twin) throws IOException {
        return twin.read() == -1 || stream.read(new byte[1], 0, 0) == 0;
    }

    /**
     * While bytes are left, read throws IndexOutOfBoundsException for a negative length.
     * @see InputStream#read(byte[], int, int)
     */
    static boolean readRejectsANegativeLength(InputStream stream, InputStream twin) throws IOException {
        if (twin.read() == -1) {
            return true;
        }
        try {
            stream.read(new byte[1], 0, -1);
            return false;
        } catch (IndexOutOfBoundsException expected) {
            return true;
        }
    }

    /**
     * skip passes over as many bytes as it says, and no more than it was asked to.
     * @see InputStream#skip
     */
    static boolean skipTellsHowFarItWent(InputStream stream, InputStream twin) throws IOException {
        long skipped = stream.skip(2);
        for (int i = 0; i < skipped && i < 2; i++) {
            twin.read();
        }
        return skipped >= 0 && skipped <= 2 && stream.read() == twin.read();
    }

    /**
     * Where marks are supported, reset goes back to the mark.
     * @see InputStream#reset
     * @see InputStream#mark
     */
    static boolean resetReturnsToTheMark(InputStream stream) throws IOException {
        if (!stream.markSupported()) {
            return true;
        }
        stream.mark(10);
        int first = stream.read();
        stream.reset();
        return stream.read() == first;
    }
}
