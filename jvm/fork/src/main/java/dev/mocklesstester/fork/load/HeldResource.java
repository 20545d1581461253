package dev.mocklesstester.fork.load;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.ArrayList;
import java.util.List;

/** Serves a resource from memory. {@link java.util.ServiceLoader} would open its jar again for each look-up. */
final class HeldResource extends URLStreamHandler {
    private final byte[] content;

    private HeldResource(byte[] content) {
        this.content = content;
    }

    @SuppressWarnings("deprecation") // The replacement for this constructor needs Java 20.
    static List<URL> of(List<URL> resources) throws IOException {
        List<URL> held = new ArrayList<>();
        for (URL resource : resources) {
            try (InputStream in = resource.openStream()) {
                HeldResource handler = new HeldResource(in.readAllBytes());
                held.add(new URL(
                        resource.getProtocol(), resource.getHost(), resource.getPort(), resource.getFile(), handler));
            }
        }
        return held;
    }

    @Override
    protected URLConnection openConnection(URL resource) {
        return new URLConnection(resource) {
            @Override
            public void connect() {}

            @Override
            public InputStream getInputStream() {
                return new ByteArrayInputStream(content);
            }
        };
    }
}
