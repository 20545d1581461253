package dev.mocklesstester.fork.diff;

import dev.mocklesstester.fork.load.WovenClasses;
import dev.mocklesstester.fork.probe.Marks;
import dev.mocklesstester.fork.weave.MarkWeaver;
import dev.mocklesstester.fork.wire.Input;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Puts marks into the changed classes, which every loader then takes in place of those on the classpath. */
public final class MarkedClasses {
    /** These stand in the place of a line. Rust's {@code MarkPlace} explains them. */
    private static final int START = 0;

    private static final int RETURNS = -1;
    private static final int ENTRY = -2;

    private MarkedClasses() {}

    public static void add(WovenClasses classes, Input in) {
        Marks.isWatching = true;
        Marks.reportsEveryRun = in.u8() == 1;
        Map<String, ClassNode> marked = new HashMap<>();
        for (int left = in.i32(); left > 0; left--) {
            ClassNode owner = marked.computeIfAbsent(in.text(), name -> ClassTrees.read(classes.original(name)));
            mark(ClassTrees.method(owner, in.text(), in.text()), in.i32(), in.i32());
        }
        marked.forEach((name, owner) -> {
            try {
                classes.add(name, ClassTrees.write(owner));
            } catch (MethodTooLargeException e) {
                // The class stays as it is, so its changes are reported as never reached.
            }
        });
    }

    private static void mark(MethodNode method, int line, int change) {
        if (line == RETURNS) {
            MarkWeaver.markReturns(method);
        } else if (line == ENTRY) {
            MarkWeaver.markEntry(method, change);
        } else if (line == START) {
            MarkWeaver.markStart(method, change);
        } else {
            MarkWeaver.markLine(method, line, change);
        }
    }
}
