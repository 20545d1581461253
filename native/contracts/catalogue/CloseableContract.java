import java.io.Closeable;
import java.io.IOException;

class CloseableContract {
    /**
     * Closing what is closed already has no effect.
     * @see Closeable#close
     * @unless already
     * @example always
     */
    static boolean closeCanBeRepeated(Closeable resource) throws IOException {
        resource.close();
        try {
            resource.close();
            return true;
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }
}
