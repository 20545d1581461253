package dev.mocklesstester.it;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server on loopback that answers as a test tells it to, one call at a time, and remembers the calls. */
final class ModelServer implements AutoCloseable {
    final List<Call> calls = new CopyOnWriteArrayList<>();
    private final HttpServer server;

    ModelServer(Script script) throws IOException {
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            Call call = new Call(exchange, calls.size());
            if (call.body.contains("\"messages\"")) {
                calls.add(call);
                script.answer(call);
            } else {
                call.status = 400;
                call.reply = "{\"error\": \"The preflight sends no prompt\"}";
            }
            byte[] reply = call.reply.getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(call.status, reply.length);
            exchange.getResponseBody().write(reply);
            exchange.close();
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    interface Script {
        /** Sets the call's status and reply. */
        void answer(Call call) throws IOException;
    }

    static final class Call {
        final int index;
        final String path;
        final String authorization;
        final String body;
        volatile int status = 200;
        volatile String reply;

        private Call(HttpExchange exchange, int index) throws IOException {
            this.index = index;
            path = exchange.getRequestURI().getPath();
            authorization = exchange.getRequestHeaders().getFirst("Authorization");
            body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
