package dev.mocklesstester.core.engine;

/**
 * The whole JNI surface; {@code native/jni} is the other side. Bytes are JSON in UTF-8. A malformed request, an unknown
 * handle and a panic in the engine all arrive as {@link RuntimeException}.
 */
final class NativeEngine {
    private NativeEngine() {}

    /** Starts a run on threads of its own, and returns its handle. */
    static native long start(byte[] request);

    /** The next event, or null if none came in time. The last is {@code finished} or {@code failed}. */
    static native byte[] poll(long handle, int timeoutMillis);

    /** Asks the run to stop, without waiting. */
    static native void cancel(long handle);

    /** Stops the run, waits until its processes are gone, and frees the handle. Closing again does nothing. */
    static native void close(long handle);
}
