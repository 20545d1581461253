package dev.mocklesstester.guard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import javax.tools.ToolProvider;

/** Compiles a little Java, and loads it and its libraries as a worker would. */
final class Sample extends URLClassLoader {
    private final UnaryOperator<byte[]> firstStep;

    Sample(Path folder, String members, String test, UnaryOperator<byte[]> firstStep) throws IOException {
        super(new URL[] {folder.toUri().toURL()}, Sample.class.getClassLoader());
        this.firstStep = firstStep;
        Path source = Files.writeString(
                folder.resolve("S.java"),
                "import java.util.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*;"
                        + "public class S {" + members + "}"
                        + "class T { public static void test() throws Exception {" + test + "} }");
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()));
    }

    /** What {@link StaticState#end} says of one run of the test. */
    String run() throws ReflectiveOperationException {
        var test = loadClass("T").getMethod("test");
        test.setAccessible(true);
        StaticState.begin();
        test.invoke(null);
        return StaticState.end();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("java") || name.startsWith("dev.mocklesstester.") || name.startsWith("org.w3c.")) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : define(name);
    }

    private Class<?> define(String name) throws ClassNotFoundException {
        try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null || name.startsWith("jdk.") || name.startsWith("sun.")) {
                return getParent().loadClass(name);
            }
            byte[] bytes = Rewriter.rewrite(firstStep.apply(in.readAllBytes()));
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    @Override
    public void close() throws IOException {
        StaticState.forget(this);
        super.close();
    }
}
