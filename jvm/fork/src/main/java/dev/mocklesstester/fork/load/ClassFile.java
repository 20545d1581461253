package dev.mocklesstester.fork.load;

import java.net.URL;
import java.util.jar.Manifest;

/** A class that is ready to be defined. Its jar or folder, and its jar's manifest, are null if unknown. */
public final class ClassFile {
    public final byte[] bytes;
    public final URL location;
    public final Manifest manifest;

    public ClassFile(byte[] bytes, URL location, Manifest manifest) {
        this.bytes = bytes;
        this.location = location;
        this.manifest = manifest;
    }
}
