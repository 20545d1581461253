package dev.mocklesstester.core.engine;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/** Names a platform as Rust does, since the libraries in the jar are filed under the target they were built for. */
final class Platform {
    private static final Map<String, String> ARCHITECTURES = Map.of("amd64", "x86_64", "arm64", "aarch64");

    private Platform() {}

    static String current() {
        return target(System.getProperty("os.name"), System.getProperty("os.arch"), runsOnMusl());
    }

    static String target(String osName, String osArch, boolean musl) {
        String os = osName.toLowerCase(Locale.ROOT);
        String arch = ARCHITECTURES.getOrDefault(osArch, osArch);
        if (os.startsWith("linux")) {
            return arch + "-unknown-linux-" + (musl ? "musl" : "gnu");
        }
        if (os.startsWith("mac")) {
            return arch + "-apple-darwin";
        }
        if (os.startsWith("windows")) {
            return arch + "-pc-windows-msvc";
        }
        return arch + "-unknown-" + os.replace(" ", "");
    }

    /** Looks at the C library that this JVM has loaded, as a glibc system may have musl installed too. */
    private static boolean runsOnMusl() {
        try {
            return Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)
                    .contains("/ld-musl-");
        } catch (IOException notLinux) {
            return false;
        }
    }
}
