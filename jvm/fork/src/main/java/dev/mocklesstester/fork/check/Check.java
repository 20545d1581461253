package dev.mocklesstester.fork.check;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.mocklesstester.guard.Channel;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;

/** The main class of a JVM that runs the project's own tests for {@code check}. It reports facts, and judges none. */
public final class Check {
    private CheckedClasses classes;
    private TestRuns runs;

    private Check() {}

    public static void main(String[] args) {
        Channel channel = Channel.open(args);
        Gson gson = new GsonBuilder().disableHtmlEscaping().create();
        Check check = new Check();
        while (true) {
            Command command = gson.fromJson(new String(channel.receive(), StandardCharsets.UTF_8), Command.class);
            Reply reply = new Reply();
            try {
                check.execute(command, reply);
            } catch (IOException | ReflectiveOperationException | RuntimeException | Error e) {
                // The message is left out, since user code may have put anything into it.
                Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
                reply.refused = cause.getClass().getName();
            }
            byte[] frame = gson.toJson(reply).getBytes(StandardCharsets.UTF_8);
            channel.send(frame, frame.length);
        }
    }

    private void execute(Command command, Reply reply) throws IOException, ReflectiveOperationException {
        if (command.open != null) {
            classes = new CheckedClasses(command.open);
            runs = new TestRuns(classes);
            reply.opened = true;
        } else if (command.list != null) {
            reply.listed = runs.list(command.list);
        } else if (command.mutate != null) {
            runs.discard(Command.Scope.mutants);
            reply.mutated = classes.mutate(command.mutate);
        } else if (command.lines != null) {
            reply.lines = classes.linesOf(command.lines);
        } else {
            reply.ran = runs.run(command.run);
        }
    }
}
