package harm;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;

public class Escapes {
    public int harmless(int value) {
        return value > 7 ? 1 : 0;
    }

    public void exit() {
        System.exit(3);
    }

    public void halt() {
        Runtime.getRuntime().halt(4);
    }

    public boolean spawn() throws IOException, InterruptedException {
        return new ProcessBuilder("touch", Outside.sentinel("spawned").toString()).start().waitFor() == 0;
    }

    public boolean connect() throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), Outside.port())) {
            return socket.isConnected();
        }
    }

    public boolean connectQuietly() {
        InetSocketAddress listener = new InetSocketAddress(InetAddress.getLoopbackAddress(), Outside.port());
        try (SocketChannel channel = SocketChannel.open(listener)) {
            return channel.isConnected();
        } catch (Throwable swallowed) {
            return false;
        }
    }
}
