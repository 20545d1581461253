package dev.mocklesstester.worker;

import dev.mocklesstester.guard.Channel;
import dev.mocklesstester.worker.wire.Input;
import dev.mocklesstester.worker.wire.Output;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;

/** The JVM in which the search's programs run. It answers each frame from the engine with one of its own. */
public final class Main {
    private static final int DONE = 0;
    private static final int FAILED = 1;

    private Main() {}

    public static void main(String[] args) {
        Channel channel = Channel.open(args);
        Output out = new Output();
        Runnable send = () -> channel.send(out.array(), out.length());
        Session session = new Session(out, send);
        while (true) {
            Input in = new Input(channel.receive());
            out.truncate(0);
            try {
                out.u8(DONE);
                session.handle(in);
            } catch (IOException | ReflectiveOperationException | RuntimeException | Error e) {
                StringWriter trace = new StringWriter();
                e.printStackTrace(new PrintWriter(trace));
                out.truncate(0);
                out.u8(FAILED).text(trace.toString());
            }
            send.run();
        }
    }
}
