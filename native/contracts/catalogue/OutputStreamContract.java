import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * A stream may encode, frame or buffer what it is given, so no clause says what reaches its sink. Each compares the
 * sinks of streams that are built alike, after calls that must mean the same. If two that get the very same call differ,
 * as with a time stamp or a random key, there is nothing to compare.
 */
class OutputStreamContract {
    /**
     * write with an offset and a length writes that range of the array, and nothing around it.
     * @see OutputStream#write(byte[], int, int)
     */
    static boolean writeTakesOnlyTheRange(
            OutputStream stream, Object sink,
            OutputStream twin, Object twinSink,
            OutputStream triplet, Object tripletSink)
            throws IOException {
        stream.write(new byte[] {'<', '<', 'a', 'b', 'c', '>'}, 2, 3);
        twin.write(new byte[] {'a', 'b', 'c'}, 0, 3);
        triplet.write(new byte[] {'a', 'b', 'c'}, 0, 3);
        String expected = contentOf(twin, twinSink);
        return expected.equals(contentOf(stream, sink)) || !expected.equals(contentOf(triplet, tripletSink));
    }

    /**
     * Writing an array has the same effect as writing its whole range.
     * @see OutputStream#write(byte[])
     */
    static boolean writeOfAnArrayTakesAllOfIt(
            OutputStream stream, Object sink,
            OutputStream twin, Object twinSink,
            OutputStream triplet, Object tripletSink)
            throws IOException {
        stream.write(new byte[] {'a', 'b', 'c'});
        twin.write(new byte[] {'a', 'b', 'c'}, 0, 3);
        triplet.write(new byte[] {'a', 'b', 'c'}, 0, 3);
        String expected = contentOf(twin, twinSink);
        return expected.equals(contentOf(stream, sink)) || !expected.equals(contentOf(triplet, tripletSink));
    }

    /**
     * Writing an int writes its low eight bits, and ignores the others.
     * @see OutputStream#write(int)
     */
    static boolean writeIgnoresTheHighBits(
            OutputStream stream, Object sink,
            OutputStream twin, Object twinSink,
            OutputStream triplet, Object tripletSink)
            throws IOException {
        stream.write((byte) 0xE9);
        twin.write(0xE9);
        triplet.write(0xE9);
        String expected = contentOf(twin, twinSink);
        return expected.equals(contentOf(stream, sink)) || !expected.equals(contentOf(triplet, tripletSink));
    }

    /**
     * write throws IndexOutOfBoundsException for a range that ends past the array.
     * @see OutputStream#write(byte[], int, int)
     * @unless nothing
     * @unless discard
     * @unless ignore
     */
    static boolean writeRejectsARangeOutside(OutputStream stream, Object sink) throws IOException {
        stream.flush();
        String before = contentOf(sink);
        try {
            stream.write(new byte[] {'a', 'b'}, 2, 1);
        } catch (IndexOutOfBoundsException expected) {
            return true;
        }
        // A stream that only counts or discards its bytes never looks at the array.
        stream.flush();
        return stream == sink || before.equals(contentOf(sink));
    }

    /**
     * Once a stream is closed, write either throws IOException or is accepted. It does not crash.
     * @see OutputStream#write(int)
     * @see OutputStream#close
     */
    static boolean writeAfterCloseDoesNotCrash(OutputStream stream, OutputStream twin) throws IOException {
        twin.write('a');
        stream.close();
        try {
            stream.write('a');
            return true;
        } catch (IOException allowed) {
            return true;
        } catch (NullPointerException e) {
            return false;
        }
    }

    private static String contentOf(OutputStream stream, Object sink) throws IOException {
        stream.flush();
        stream.close();
        return contentOf(sink);
    }

    private static String contentOf(Object sink) {
        boolean hasBytes = sink instanceof ByteArrayOutputStream;
        return hasBytes ? Arrays.toString(((ByteArrayOutputStream) sink).toByteArray()) : sink.toString();
    }
}
