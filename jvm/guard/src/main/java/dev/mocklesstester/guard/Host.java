package dev.mocklesstester.guard;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.attribute.FileTime;
import java.util.Enumeration;

/** What user code sees in the place of facts that differ between our JVMs and the build's. */
public final class Host {
    private Host() {}

    /** In the build, the system loader holds the test classpath. Here it holds our jar, and the context loader that. */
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

    /** A file is as old as the checkout or the last build, so its time moves with the date. Zero is "no such file". */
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
