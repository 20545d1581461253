package dev.mocklesstester.it;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real Ollama on loopback, with a model far too small to write Java. */
final class Ollama implements AutoCloseable {
    static final String MODEL = "smol";

    private static final Path REPOSITORY = Path.of("..").toAbsolutePath().normalize();

    private final Path home;
    private final String host;
    private final Build server;

    /** @param home takes all that the server writes */
    Ollama(Path home) throws IOException {
        this.home = Files.createDirectories(home);
        new Build(
                        new ProcessBuilder(
                                REPOSITORY.resolve("scripts/get-test-model").toString()),
                        home.resolve("get.log"))
                .succeed();
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"))) {
            host = "127.0.0.1:" + free.getLocalPort();
        }
        server = start("serve");
    }

    void importModel() throws IOException {
        server.awaitOutput("Listening on " + host);
        Files.writeString(home.resolve("Modelfile"), "FROM " + REPOSITORY.resolve(".tools/smollm2") + "\n");
        start("create", MODEL).succeed();
    }

    /** Passes a call on unchanged, so that a test can see what the server itself said. */
    void relay(ModelServer.Call call) throws IOException {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create("http://" + host + call.path).toURL().openConnection(Proxy.NO_PROXY);
        connection.setDoOutput(true);
        connection.setRequestProperty("Content-Type", "application/json");
        connection.getOutputStream().write(call.body.getBytes(StandardCharsets.UTF_8));
        call.status = connection.getResponseCode();
        try (InputStream reply = call.status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            call.reply = new String(reply.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @Override
    public void close() {
        server.end();
    }

    private Build start(String... arguments) throws IOException {
        ProcessBuilder process = new ProcessBuilder(
                REPOSITORY.resolve(".tools/ollama/bin/ollama").toString());
        process.command().addAll(List.of(arguments));
        process.environment().keySet().removeIf(name -> name.startsWith("OLLAMA_"));
        process.environment().putAll(Map.of("HOME", home.toString(), "OLLAMA_HOST", host, "OLLAMA_NO_CLOUD", "1"));
        return new Build(process.directory(home.toFile()), home.resolve(arguments[0] + ".log"));
    }
}
