package dev.mocklesstester.guard;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Carries frames to and from the engine. The JVM halts as soon as the engine closes its side or dies. */
public final class Channel {
    private static final byte[] GREETING = "mockless-guard 1".getBytes(StandardCharsets.US_ASCII);

    private final DataInputStream requests;
    private final OutputStream replies;
    private ByteBuffer outgoing = ByteBuffer.allocate(1 << 16);

    private Channel(String requestPath, String replyPath) throws IOException {
        requests = new DataInputStream(new BufferedInputStream(new FileInputStream(requestPath), 1 << 16));
        replies = new FileOutputStream(replyPath);
    }

    /** Opens the pipes that {@code main}'s arguments name, and tells the engine that this JVM is ready. */
    public static Channel open(String[] args) {
        if (!Agent.isInstalled()) {
            throw new IllegalStateException("The guard's agent is missing. Start this JVM through the engine.");
        }
        try {
            Channel channel = new Channel(args[0], args[1]);
            new Lifeline(new FileInputStream(args[2])).start();
            channel.send(GREETING, GREETING.length);
            return channel;
        } catch (IOException e) {
            throw new UncheckedIOException("Could not open the channel to the engine", e);
        }
    }

    public byte[] receive() {
        try {
            byte[] frame = new byte[requests.readInt()];
            requests.readFully(frame);
            return frame;
        } catch (IOException closed) {
            throw halt();
        }
    }

    public synchronized void send(byte[] frame, int length) {
        if (outgoing.capacity() < Integer.BYTES + length) {
            outgoing = ByteBuffer.allocate(Integer.BYTES + length);
        }
        // The length and the frame go in one write, so that the engine wakes only once.
        outgoing.clear().putInt(length).put(frame, 0, length);
        try {
            replies.write(outgoing.array(), 0, outgoing.position());
        } catch (IOException closed) {
            throw halt();
        }
    }

    private static Error halt() {
        Runtime.getRuntime().halt(0);
        return new AssertionError("halt returned");
    }

    private static final class Lifeline extends Thread {
        private final InputStream neverWritten;

        Lifeline(InputStream neverWritten) {
            super("mockless-lifeline");
            this.neverWritten = neverWritten;
            setDaemon(true);
        }

        @Override
        public void run() {
            try {
                neverWritten.read();
            } catch (IOException e) {
                e.printStackTrace();
            }
            throw halt();
        }
    }
}
