package dev.mocklesstester.fork.mutant;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Names the member that a person could write by accident for another: the nearest one that has the same type. */
final class Siblings {
    /** Each name at an even index is the opposite of the one after it. */
    private static final List<String> OPPOSITES = List.of(("min max floor ceil startsWith endsWith indexOf lastIndexOf"
                    + " toLowerCase toUpperCase isBefore isAfter plus minus add subtract anyMatch allMatch")
            .split(" "));

    private static final int KIND = Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC | Opcodes.ACC_ENUM;

    private final Function<String, byte[]> classBytes;
    private final Map<String, ClassNode> classes = new HashMap<>();

    Siblings(Function<String, byte[]> classBytes) {
        this.classBytes = classBytes;
    }

    /** Finds another getter, or a method with the opposite name. */
    Optional<String> ofCall(ClassNode user, MethodNode caller, MethodInsnNode call) {
        if (call.getOpcode() == Opcodes.INVOKESPECIAL) {
            return Optional.empty();
        }
        ClassNode owner = read(call.owner);
        int index = OPPOSITES.indexOf(call.name);
        String opposite = index < 0 ? "" : OPPOSITES.get(index ^ 1);
        BiPredicate<MethodNode, MethodNode> fits = (own, other) -> other.desc.equals(own.desc)
                && Objects.equals(other.signature, own.signature)
                && (other.access & KIND) == (own.access & KIND)
                && isAccessible(other.access, owner, user)
                && !other.name.equals(caller.name)
                && (other.name.equals(opposite) || isGetter(own, owner) && isGetter(other, owner));
        return nearest(owner.methods, own -> own.name.equals(call.name) && own.desc.equals(call.desc), fits)
                .map(other -> other.name);
    }

    /** Finds another field or constant to read. Of the JDK's, only constants such as {@code BigDecimal.ONE} count. */
    Optional<String> ofField(ClassNode user, FieldInsnNode read) {
        boolean isOfOwnType = read.desc.equals("L" + read.owner + ";");
        if (read.getOpcode() == Opcodes.PUTSTATIC || isOfJdk(read.owner) && !isOfOwnType) {
            return Optional.empty();
        }
        ClassNode owner = read(read.owner);
        return nearest(
                        owner.fields,
                        own -> own.name.equals(read.name),
                        (own, other) -> other.desc.equals(own.desc)
                                && Objects.equals(other.signature, own.signature)
                                && (other.access & KIND) == (own.access & KIND)
                                && (read.owner.equals(user.name) || isAccessible(other.access, owner, user)))
                .map(other -> other.name);
    }

    private static <T> Optional<T> nearest(List<T> members, Predicate<T> isOwn, BiPredicate<T, T> fits) {
        int own = 0;
        while (own < members.size() && !isOwn.test(members.get(own))) {
            own++;
        }
        for (int distance = 1; own < members.size() && distance < members.size(); distance++) {
            for (int other : new int[] {own + distance, own - distance}) {
                if (other >= 0 && other < members.size() && fits.test(members.get(own), members.get(other))) {
                    return Optional.of(members.get(other));
                }
            }
        }
        return Optional.empty();
    }

    private static boolean isGetter(MethodNode method, ClassNode owner) {
        return !isOfJdk(owner.name)
                && method.desc.startsWith("()")
                && !method.desc.equals("()V")
                && (method.name.matches("(get|is)[A-Z].*")
                        || owner.fields.stream().anyMatch(field -> field.name.equals(method.name)));
    }

    private static boolean isAccessible(int access, ClassNode owner, ClassNode user) {
        return (access & Opcodes.ACC_PUBLIC) != 0
                || (access & Opcodes.ACC_PRIVATE) == 0 && packageOf(owner).equals(packageOf(user));
    }

    private static String packageOf(ClassNode type) {
        return type.name.substring(0, type.name.lastIndexOf('/') + 1);
    }

    private static boolean isOfJdk(String className) {
        return className.startsWith("java/");
    }

    /** A class that cannot be read has no members, and so no siblings. */
    private ClassNode read(String className) {
        return classes.computeIfAbsent(className, name -> {
            ClassNode type = new ClassNode();
            try {
                byte[] bytes = isOfJdk(name) ? jdkClass(name) : name.startsWith("[") ? null : classBytes.apply(name);
                if (bytes != null) {
                    new ClassReader(bytes).accept(type, ClassReader.SKIP_CODE);
                }
                return type;
            } catch (IOException | IllegalArgumentException newerThanAsm) {
                return new ClassNode();
            }
        });
    }

    private static byte[] jdkClass(String name) throws IOException {
        try (InputStream in = ClassLoader.getPlatformClassLoader().getResourceAsStream(name + ".class")) {
            return in == null ? null : in.readAllBytes();
        }
    }
}
