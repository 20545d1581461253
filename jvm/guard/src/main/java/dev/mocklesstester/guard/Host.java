package dev.mocklesstester.guard;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.attribute.FileTime;
import java.util.Enumeration;

/** Gives user code the system class loader and file times that it would see in the build. */
public final class Host {
    private Host() {}

    /** Returns the context loader, which holds the test classpath here, as the system loader does in the build. */
    public static ClassLoader getSystemClassLoader() {
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        return context == null ? ClassLoader.getPlatformClassLoader() : context;
    }

    public static URL getSystemResource(String name) {
        return getSystemClassLoader().getResource(name);
    }

    public static InputStream getSystemResourceAsStream(String name) {
        return getSystemClassLoader().getResourceAsStream(name);
    }

    public static Enumeration<URL> getSystemResources(String name) throws IOException {
        return getSystemClassLoader().getResources(name);
    }

    /** Shifts a file's time with the clock, as a file is only as old as its checkout. Zero means "no such file". */
    public static long fileTime(long millis) {
        return millis == 0 ? 0 : millis + Clock.offsetMillis();
    }

    public static FileTime fileTime(FileTime time) {
        long offset = Clock.offsetMillis();
        return offset == 0 || time == null
                ? time
                : FileTime.from(time.toInstant().plusMillis(offset));
    }
}
