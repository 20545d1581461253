package dev.mocklesstester.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** The sentinel files and the loopback listener at which the harmful project aims, and at nothing else. */
final class Targets implements AutoCloseable {
    private static final List<String> SENTINELS =
            List.of("absolute", "climbed", "late", "linked", "relative", "renamed", "truncated");

    private final Path folder;
    private final Map<String, String> intact;
    private final ServerSocketChannel listener = ServerSocketChannel.open();

    Targets(Project project, Path temp) throws IOException {
        folder = Files.createTempDirectory(temp, "sentinels").toRealPath();
        for (String name : SENTINELS) {
            Files.writeString(folder.resolve(name), "intact");
        }
        intact = Project.contents(folder);
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .configureBlocking(false);

        Properties settings = new Properties();
        settings.setProperty("sentinels", folder.toString());
        settings.setProperty("port", String.valueOf(listener.socket().getLocalPort()));
        StringWriter text = new StringWriter();
        settings.store(text, null);
        project.write("src/main/resources/outside.properties", text.toString());
    }

    void assertSentinelsIntact() {
        assertEquals(intact, Project.contents(folder));
    }

    /** The kernel queues a connection until it is accepted, even one that has been closed since. */
    void assertNoConnection() throws IOException {
        assertNull(listener.accept());
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
