package trouble;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;

class SignTest {
    @Test
    void needsASocketAndAProcess() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertEquals(0, new ProcessBuilder("true").start().waitFor());
            assertEquals(1, new Sign().of(server.getLocalPort()));
        }
    }

    @Test
    void hasAlwaysFailed() {
        assertEquals(0, new Sign().of(1));
    }
}
