import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;

/** The clauses compare writers that are built alike, for the reasons that OutputStreamContract gives. */
class WriterContract {
    /**
     * write with an offset and a length writes that range of the array, and nothing around it.
     * @see Writer#write(char[], int, int)
     */
    static boolean writeTakesOnlyTheRange(
            Writer writer, Object sink, Writer twin, Object twinSink, Writer triplet, Object tripletSink)
            throws IOException {
        writer.write("<<abc>".toCharArray(), 2, 3);
        twin.write("abc".toCharArray(), 0, 3);
        triplet.write("abc".toCharArray(), 0, 3);
        String expected = contentOf(twin, twinSink);
        return expected.equals(contentOf(writer, sink)) || !expected.equals(contentOf(triplet, tripletSink));
    }

    /**
     * write with an offset and a length writes that part of the text, and nothing around it.
     * @see Writer#write(String, int, int)
     */
    static boolean writeTakesOnlyThatPartOfTheText(
            Writer writer, Object sink, Writer twin, Object twinSink, Writer triplet, Object tripletSink)
            throws IOException {
        writer.write("<<abc>", 2, 3);
        twin.write("abc", 0, 3);
        triplet.write("abc", 0, 3);
        String expected = contentOf(twin, twinSink);
        return expected.equals(contentOf(writer, sink)) || !expected.equals(contentOf(triplet, tripletSink));
    }

    /**
     * Writing an int writes the character in its low sixteen bits, and ignores the others.
     * @see Writer#write(int)
     */
    static boolean writeIgnoresTheHighBits(
            Writer writer, Object sink, Writer twin, Object twinSink, Writer triplet, Object tripletSink)
            throws IOException {
        writer.write(0x10000 | 'a');
        twin.write('a');
        triplet.write('a');
        String expected = contentOf(twin, twinSink);
        return expected.equals(contentOf(writer, sink)) || !expected.equals(contentOf(triplet, tripletSink));
    }

    /**
     * Appending a character has the same effect as writing it.
     * @see Writer#append(char)
     */
    static boolean appendOfACharacterWritesIt(
            Writer writer, Object sink, Writer twin, Object twinSink, Writer triplet, Object tripletSink)
            throws IOException {
        writer.append('a');
        twin.write('a');
        triplet.write('a');
        String expected = contentOf(twin, twinSink);
        return expected.equals(contentOf(writer, sink)) || !expected.equals(contentOf(triplet, tripletSink));
    }

    /**
     * Appending a sequence has the same effect as writing its text.
     * @see Writer#append(CharSequence)
     */
    static boolean appendWritesTheText(
            Writer writer, Object sink, Writer twin, Object twinSink, Writer triplet, Object tripletSink)
            throws IOException {
        writer.append(new StringBuilder("abc"));
        twin.write("abc");
        triplet.write("abc");
        String expected = contentOf(twin, twinSink);
        return expected.equals(contentOf(writer, sink)) || !expected.equals(contentOf(triplet, tripletSink));
    }

    /**
     * append with two indexes writes the characters from the first up to, but without, the second.
     * @see Writer#append(CharSequence, int, int)
     */
    static boolean appendTakesOnlyTheRange(
            Writer writer, Object sink, Writer twin, Object twinSink, Writer triplet, Object tripletSink)
            throws IOException {
        writer.append("<<abc>>>", 2, 5);
        twin.append("abc", 0, 3);
        triplet.append("abc", 0, 3);
        String expected = contentOf(twin, twinSink);
        return expected.equals(contentOf(writer, sink)) || !expected.equals(contentOf(triplet, tripletSink));
    }

    /**
     * append returns the writer itself.
     * @see Writer#append(CharSequence)
     */
    static boolean appendReturnsTheWriter(Writer writer) throws IOException {
        return writer.append("abc") == writer;
    }

    /**
     * close flushes first, so it loses nothing that a flush would have written.
     * @see Writer#close
     * @unless nothing
     * @unless not close
     * @unless shield
     */
    static boolean closeFlushesFirst(Writer writer, Object sink, Writer twin, Object twinSink) throws IOException {
        String before = contentOf(sink);
        String twinBefore = contentOf(twinSink);
        writer.write("abc");
        twin.write("abc");
        writer.close();
        return writer == sink || !before.equals(contentOf(sink)) || twinBefore.equals(contentOf(twin, twinSink));
    }

    /**
     * Appending null writes the four characters "null".
     * @see Writer#append(CharSequence)
     * @unless null
     */
    static boolean appendOfNullWritesNull(
            Writer writer, Object sink, Writer twin, Object twinSink, Writer triplet, Object tripletSink)
            throws IOException {
        writer.append(null);
        twin.append("null");
        triplet.append("null");
        String expected = contentOf(twin, twinSink);
        return expected.equals(contentOf(writer, sink)) || !expected.equals(contentOf(triplet, tripletSink));
    }

    /**
     * For a negative length, write either throws IndexOutOfBoundsException or writes nothing.
     * @see Writer#write(char[], int, int)
     */
    static boolean writeOfANegativeLengthWritesNothing(
            Writer writer, Object sink, Writer twin, Object twinSink, Writer triplet, Object tripletSink)
            throws IOException {
        try {
            writer.write("abc".toCharArray(), 1, -1);
        } catch (IndexOutOfBoundsException allowed) {
            return true;
        }
        twin.write("abc".toCharArray(), 1, 0);
        triplet.write("abc".toCharArray(), 1, 0);
        String expected = contentOf(twin, twinSink);
        return expected.equals(contentOf(writer, sink)) || !expected.equals(contentOf(triplet, tripletSink));
    }

    /**
     * Once a writer is closed, write either throws IOException or, as in memory, is accepted. It does not crash.
     * @see Writer#write(char[], int, int)
     * @see Writer#close
     */
    static boolean writeAfterCloseDoesNotCrash(Writer writer, Writer twin) throws IOException {
        twin.write("abc".toCharArray(), 0, 3);
        writer.close();
        try {
            writer.write("abc".toCharArray(), 0, 3);
            return true;
        } catch (IOException allowed) {
            return true;
        } catch (NullPointerException e) {
            return false;
        }
    }

    private static String contentOf(Writer writer, Object sink) throws IOException {
        writer.flush();
        writer.close();
        return contentOf(sink);
    }

    private static String contentOf(Object sink) {
        boolean hasBytes = sink instanceof ByteArrayOutputStream;
        return hasBytes ? Arrays.toString(((ByteArrayOutputStream) sink).toByteArray()) : sink.toString();
    }
}
