package dev.mocklesstester.fork.load;

import dev.mocklesstester.fork.weave.CalleeSites;
import dev.mocklesstester.fork.weave.Weaver;
import dev.mocklesstester.guard.ComparisonCalls;
import dev.mocklesstester.guard.Libraries;
import dev.mocklesstester.guard.Rewriter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Caches the user's classes with our probes added, so that each new class loader is cheap. */
public final class WovenClasses {
    public final ClassPath classPath;
    private final Map<String, byte[]> added = new ConcurrentHashMap<>();
    private final Map<String, byte[]> woven = new ConcurrentHashMap<>();

    public WovenClasses(ClassPath classPath) {
        this.classPath = classPath;
        classPath.shareLibraries(WovenClasses::weaveLibrary);
    }

    /** A framework's steps are not counted, since one request or query takes more than a program has. */
    private static byte[] weaveLibrary(String internalName, byte[] original) {
        if (!Libraries.isFramework(internalName)) {
            return weave(original, true);
        }
        return Rewriter.rewrite(Weaver.weave(original, CalleeSites.uncounted()));
    }

    /** Adds a helper class that the engine has compiled, such as code that builds an argument. */
    public void add(String internalName, byte[] bytes) {
        added.put(internalName, bytes);
        woven.remove(internalName);
    }

    /** Returns a class as it was compiled, or null if there is no such class. */
    public byte[] original(String internalName) {
        byte[] bytes = added.get(internalName);
        return bytes != null ? bytes : classPath.read(internalName);
    }

    /** Adds the step budget and the guard's checks to a class that is not under test. */
    public static byte[] weave(byte[] original, boolean withDecisions) {
        return Rewriter.rewrite(Weaver.weave(original, new CalleeSites(withDecisions)));
    }

    /** Returns a class that is not under test with our probes added, or null if there is no such class. */
    byte[] asCallee(String internalName) {
        byte[] bytes = woven.get(internalName);
        if (bytes == null) {
            byte[] original = original(internalName);
            if (original == null) {
                return null;
            }
            // The test database is never stopped halfway, or the next program would find a transaction open.
            bytes = Libraries.isTestDatabase(internalName) ? Rewriter.rewrite(original) : weave(original, true);
            woven.put(internalName, bytes);
        }
        return bytes;
    }

    /** This is like {@link #asCallee}, but a class of the project's own also records what it compares. */
    byte[] asRecording(String internalName) {
        if (!classPath.isInFolder(internalName) || Libraries.isTestDatabase(internalName)) {
            return asCallee(internalName);
        }
        return ComparisonCalls.weave(weave(original(internalName), false));
    }
}
