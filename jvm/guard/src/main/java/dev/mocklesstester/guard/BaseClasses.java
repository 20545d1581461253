package dev.mocklesstester.guard;

import java.util.Set;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Recognises the set-up that a team's base class does once for all tests. Like a static initialiser, it is no test's. */
final class BaseClasses {
    private static final Set<String> ONCE_A_CLASS = Set.of(
            "Lorg/junit/BeforeClass;",
            "Lorg/junit/AfterClass;",
            "Lorg/junit/jupiter/api/BeforeAll;",
            "Lorg/junit/jupiter/api/AfterAll;",
            "Lorg/testng/annotations/BeforeClass;",
            "Lorg/testng/annotations/AfterClass;",
            "Lorg/testng/annotations/BeforeSuite;",
            "Lorg/testng/annotations/AfterSuite;");

    private BaseClasses() {}

    /** A class that has tests of its own does not count, since a generated one must leave nothing behind in any method. */
    static boolean setsUpWholeClass(ClassNode type, MethodNode method) {
        return method.visibleAnnotations != null
                && method.visibleAnnotations.stream().anyMatch(annotation -> ONCE_A_CLASS.contains(annotation.desc))
                && type.methods.stream().noneMatch(BaseClasses::isTest);
    }

    private static boolean isTest(MethodNode method) {
        return method.visibleAnnotations != null
                && method.visibleAnnotations.stream().anyMatch(annotation -> annotation.desc.endsWith("Test;"));
    }
}
