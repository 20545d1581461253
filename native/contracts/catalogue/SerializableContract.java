import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

class SerializableContract {
    /**
     * A Serializable that was given only serializable parts can be written, and read again.
     * @see Serializable
     */
    static boolean survivesSerialization(Serializable x) throws IOException {
        byte[] bytes;
        try {
            bytes = serialized(x);
        } catch (NotSerializableException e) {
            return false;
        }
        try {
            return deserialized(bytes) != null;
        } catch (IOException | ClassNotFoundException | RuntimeException e) {
            return false;
        }
    }

    /**
     * Where two objects that are built alike are equal, one that was written and read again equals its original too.
     * @see Serializable
     */
    static boolean serializedCopyEqualsTheOriginal(Serializable x, Object twin) throws Exception {
        return x == twin || !x.equals(twin) || x.equals(deserialized(serialized(x)));
    }

    private static byte[] serialized(Object x) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(x);
        }
        return bytes.toByteArray();
    }

    private static Object deserialized(byte[] bytes) throws IOException, ClassNotFoundException {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return in.readObject();
        }
    }
}
