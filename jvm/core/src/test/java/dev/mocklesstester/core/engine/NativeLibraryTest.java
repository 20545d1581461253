package dev.mocklesstester.core.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These load the real engine, so scripts/build-native must have run. */
class NativeLibraryTest {
    @TempDir
    Path folder;

    @Test
    void twoClassLoadersOfOneDaemonEachGetTheEngineAndLeaveNoFile() throws Exception {
        try (URLClassLoader first = pluginLoader();
                URLClassLoader second = pluginLoader()) {
            load(first, Optional.empty(), List.of(folder));
            load(second, Optional.empty(), List.of(folder));

            assertAnswers(first);
            assertAnswers(second);
            assertEquals(List.of(), Disk.filesBelow(folder));
        }
    }

    @Test
    void anUnusableTemporaryFolderFallsBackToTheNext() throws Exception {
        Path notAFolder = Files.createFile(folder.resolve("tmp"));
        try (URLClassLoader loader = pluginLoader()) {
            load(loader, Optional.empty(), List.of(notAFolder, folder.resolve("target")));

            assertAnswers(loader);
        }
    }

    @Test
    void aWrongOverrideIsNamed() throws IOException {
        try (URLClassLoader loader = pluginLoader()) {
            Throwable thrown = assertThrows(
                    InvocationTargetException.class,
                    () -> load(loader, Optional.of(folder.resolve("absent.so")), List.of()));

            assertTrue(
                    thrown.getCause().getMessage().matches(".*absent.so.*option:nativeLibrary.*"),
                    thrown.getCause()::getMessage);
        }
    }

    @Test
    void aPlatformWithoutALibraryIsNamedWithHowToBuildOne() {
        String message = assertThrows(MocklessException.class, () -> NativeLibrary.bundled("sparc-unknown-sunos"))
                .getMessage();

        assertTrue(message.matches(".*no engine for sparc-unknown-sunos.*cargo build.*"), message);
    }

    @ParameterizedTest
    @CsvSource({
        "Linux,amd64,false,x86_64-unknown-linux-gnu",
        "Linux,aarch64,true,aarch64-unknown-linux-musl",
        "Mac OS X,aarch64,false,aarch64-apple-darwin",
        "Windows 11,amd64,false,x86_64-pc-windows-msvc",
        "FreeBSD,amd64,false,x86_64-unknown-freebsd"
    })
    void platformsAreNamedAsRustTargets(String os, String arch, boolean musl, String target) {
        assertEquals(target, Platform.target(os, arch, musl));
    }

    @Test
    void aBadRequestOrHandleIsAnExceptionAndNotACrash() {
        NativeLibrary.load(Optional.empty(), List.of(folder));

        assertTrue(assertThrows(RuntimeException.class, () -> NativeEngine.start("{}".getBytes(StandardCharsets.UTF_8)))
                .getMessage()
                .contains("missing field `goal`"));
        assertThrows(RuntimeException.class, () -> NativeEngine.start(null));
        assertThrows(RuntimeException.class, () -> NativeEngine.poll(-1, 0));
    }

    private static URLClassLoader pluginLoader() {
        URL classes = NativeLibrary.class.getProtectionDomain().getCodeSource().getLocation();
        return new URLClassLoader(new URL[] {classes}, ClassLoader.getPlatformClassLoader());
    }

    private static void load(ClassLoader loader, Optional<Path> override, List<Path> folders)
            throws ReflectiveOperationException {
        method(loader, NativeLibrary.class, "load", Optional.class, List.class).invoke(null, override, folders);
    }

    private static void assertAnswers(ClassLoader loader) throws ReflectiveOperationException {
        Method cancel = method(loader, NativeEngine.class, "cancel", long.class);
        Throwable answer = assertThrows(InvocationTargetException.class, () -> cancel.invoke(null, 99L))
                .getCause();
        assertTrue(assertInstanceOf(RuntimeException.class, answer).getMessage().contains("no run with the handle 99"));
    }

    private static Method method(ClassLoader loader, Class<?> owner, String name, Class<?>... parameters)
            throws ReflectiveOperationException {
        Method method = loader.loadClass(owner.getName()).getDeclaredMethod(name, parameters);
        method.setAccessible(true);
        return method;
    }
}
