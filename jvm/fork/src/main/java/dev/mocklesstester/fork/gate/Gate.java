package dev.mocklesstester.fork.gate;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.mocklesstester.fork.gate.compile.Javac;
import dev.mocklesstester.fork.gate.run.TestRunner;
import dev.mocklesstester.guard.Channel;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;

/** The main class of a JVM that compiles or runs candidate tests. It reports facts, and the engine judges them. */
public final class Gate {
    private final Gson gson = new GsonBuilder().disableHtmlEscaping().create();
    private final Channel channel;
    private Javac javac;
    private TestRunner runner;

    private Gate(Channel channel) {
        this.channel = channel;
    }

    public static void main(String[] args) throws Exception {
        Gate gate = new Gate(Channel.open(args));
        while (true) {
            gate.answerNextCommand();
        }
    }

    private void answerNextCommand() throws IOException {
        String json = new String(channel.receive(), StandardCharsets.UTF_8);
        Reply reply;
        try {
            reply = execute(gson.fromJson(json, Command.class));
        } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
            e.printStackTrace();
            reply = new Reply();
            reply.refused = (e instanceof InvocationTargetException ? e.getCause() : e).toString();
        }
        send(reply);
    }

    private Reply execute(Command command) throws IOException, ReflectiveOperationException {
        Reply reply = new Reply();
        if (command.openCompiler != null) {
            javac = new Javac(command.openCompiler);
            reply.opened = true;
        } else if (command.compile != null) {
            reply.compiled = javac.compile(command.compile);
        } else if (command.measure != null) {
            reply.measured = LineCounters.of(command.measure);
        } else if (command.openRunner != null) {
            runner = new TestRunner(command.openRunner, this::send);
            reply.opened = true;
        } else {
            reply.ended = runner.run(command.run);
        }
        return reply;
    }

    private void send(Reply reply) {
        byte[] frame = gson.toJson(reply).getBytes(StandardCharsets.UTF_8);
        channel.send(frame, frame.length);
    }
}
