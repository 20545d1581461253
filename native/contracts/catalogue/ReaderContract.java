import java.io.IOException;
import java.io.Reader;

class ReaderContract {
    /**
     * read gives a character from 0 to 65535, or -1 at the end.
     * @see Reader#read()
     */
    static boolean readStaysInRange(Reader reader) throws IOException {
        for (int i = 0; i < 100; i++) {
            int next = reader.read();
            if (next < -1 || next > 65535) {
                return false;
            }
        }
        return true;
    }

    /**
     * Reading into an array gives the same characters as reading one by one, and -1 only at the end.
     * @see Reader#read(char[], int, int)
     */
    static boolean bulkReadAgreesWithSingleReads(Reader reader, Reader twin) throws IOException {
        char[] buffer = new char[5];
        for (int round = 0; round < 20; round++) {
            int count = reader.read(buffer, 2, 3);
            if (count == -1) {
                return twin.read() == -1;
            }
            for (int i = 0; i < count && count <= 3; i++) {
                if (buffer[2 + i] != twin.read()) {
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
     * Asked for no characters while some are left, read returns 0.
     * @see Reader#read(char[], int, int)
     */
    static boolean emptyReadReturnsZero(Reader reader, Reader twin) throws IOException {
        return twin.read() == -1 || reader.read(new char[1], 0, 0) == 0;
    }

    /**
     * While characters are left, read throws IndexOutOfBoundsException for a negative length.
     * @see Reader#read(char[], int, int)
     */
    static boolean readRejectsANegativeLength(Reader reader, Reader twin) throws IOException {
        if (twin.read() == -1) {
            return true;
        }
        try {
            reader.read(new char[1], 0, -1);
            return false;
        } catch (IndexOutOfBoundsException expected) {
            return true;
        }
    }

    /**
     * skip passes over as many characters as it says, and no more than it was asked to.
     * @see Reader#skip
     */
    static boolean skipTellsHowFarItWent(Reader reader, Reader twin) throws IOException {
        long skipped = reader.skip(2);
        for (int i = 0; i < skipped && i < 2; i++) {
            twin.read();
        }
        return skipped >= 0 && skipped <= 2 && reader.read() == twin.read();
    }

    /**
     * Where marks are supported, reset goes back to the mark.
     * @see Reader#reset
     * @see Reader#mark
     */
    static boolean resetReturnsToTheMark(Reader reader) throws IOException {
        if (!reader.markSupported()) {
            return true;
        }
        reader.mark(10);
        int first = reader.read();
        reader.reset();
        return reader.read() == first;
    }
}
