package dev.mocklesstester.guard;

import static dev.mocklesstester.guard.Idioms.*;
import static org.objectweb.asm.Opcodes.*;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Tells harmless changes from harmful ones by the method that makes them. A command, such as {@code setMode} or
 * {@code register}, is called for its effect. A query that changes state does so to remember its answer.
 */
final class MethodShape {
    private static final String ATOMIC = "java/util/concurrent/atomic/";
    private static final Set<String> LOOKUPS = Set.of("get", "getOrDefault", "containsKey", "contains");
    private static final Set<String> MEMOIZERS = Set.of("computeIfAbsent", "putIfAbsent", "compareAndSet");
    private static final Set<String> COUNTERS =
            Set.of("incrementAndGet", "getAndIncrement", "addAndGet", "getAndAdd", "increment");
    private static final Set<String> ARRAY_WRITERS = Set.of("arraycopy", "fill", "sort", "setAll");
    private static final String[] MUTATOR_PREFIXES =
            ("put add remove set clear retain replace compute merge offer poll push pop sort getAnd compareAnd"
                            + " increment decrement update accumulate lazySet reset flip")
                    .split(" ");

    private final MethodNode method;
    private final boolean isConstructor;
    private final boolean isCommand;
    private final boolean returnsValue;

    private final Set<String> testedFields = new HashSet<>();
    /** Has a bit for each kind of array that the method stores into, numbered by opcode from {@code IASTORE}. */
    private int arrayStores;

    private boolean readsArrays;
    private boolean fillsEmptySlots;
    private boolean storesGivenElement;
    private boolean mutates;
    private boolean looksUp;
    private boolean counts;
    private boolean constructs;
    private boolean initialisesLazily;

    MethodShape(MethodNode method) {
        this.method = method;
        isConstructor = method.name.equals("<init>");
        returnsValue = !method.desc.endsWith(")V");
        boolean isExposed = (method.access & (ACC_PRIVATE | ACC_SYNTHETIC)) == 0;
        isCommand = Names.isCommand(method.name)
                || isExposed && !returnsValue && !method.name.startsWith("<") && !Names.isInitialiser(method.name);
        for (AbstractInsnNode instruction : method.instructions) {
            note(instruction);
        }
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction.getOpcode() == PUTSTATIC || instruction.getOpcode() == PUTFIELD) {
                FieldInsnNode put = (FieldInsnNode) instruction;
                initialisesLazily |= !isCommand && testedFields.contains(put.name) && !isIncrement(put);
            }
        }
    }

    private void note(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (opcode >= IASTORE && opcode <= SASTORE) {
            // JaCoCo's probes store the constant 1 into an array in nearly every method, so that does not count.
            boolean isProbe = opcode == BASTORE && opcode(previous(instruction)) == ICONST_1;
            arrayStores |= isProbe ? 0 : 1 << (opcode - IASTORE);
        } else if (opcode == GETSTATIC || opcode == GETFIELD) {
            FieldInsnNode get = (FieldInsnNode) instruction;
            if (isTested(get) && !Names.isGenerated(get.name)) {
                testedFields.add(get.name);
            }
        } else if (instruction instanceof MethodInsnNode) {
            noteCall((MethodInsnNode) instruction);
        }
        readsArrays |= opcode >= IALOAD && opcode <= SALOAD;
        fillsEmptySlots |= opcode == AALOAD && isTested(instruction);
        storesGivenElement |= opcode == AASTORE
                && (storesParameter(method, instruction) || opcode(previous(instruction)) == ACONST_NULL);
        constructs |= opcode == NEW;
    }

    private void noteCall(MethodInsnNode call) {
        if (call.owner.equals("java/lang/System") || call.owner.equals("java/util/Arrays")) {
            arrayStores |= ARRAY_WRITERS.contains(call.name) ? -1 : 0;
        } else if (!call.owner.startsWith("java/lang/") && !isOurs(call)) {
            looksUp |= LOOKUPS.contains(call.name) || MEMOIZERS.contains(call.name) || call.name.equals("isEmpty");
            counts |= COUNTERS.contains(call.name);
            for (String prefix : MUTATOR_PREFIXES) {
                mutates |= call.name.startsWith(prefix);
            }
        }
    }

    Use ofWrite(FieldInsnNode put) {
        if (isIncrement(put)) {
            return numbersInstances() ? Use.MEMO : isInternal() ? Use.COUNT : Use.WRITE;
        }
        if (isCommand) {
            return Use.WRITE;
        }
        if (Names.isCache(put.name)) {
            return Use.MEMO;
        }
        if (storesParameter(method, put) && !storesItself(method, put)) {
            return Use.WRITE;
        }
        if (returnsValue && put.desc.startsWith("[") && testedFields.contains(put.name)) {
            // The method replaces a table of results with a larger copy.
            return Use.MEMO;
        }
        boolean isHelper = isInternal() && (put.desc.length() > 1 || Names.isInitialiser(method.name));
        return initialisesLazily || isHelper ? Use.LAZY : Use.WRITE;
    }

    /** Returns what the method does with the container in a field, or null if the read needs no hook. */
    Use ofRead(FieldInsnNode get) {
        boolean isArray = get.desc.startsWith("[");
        boolean mayWrite = isArray ? mayStoreInto(get.desc) : mutates;
        if (!mayWrite) {
            boolean matters = isArray ? opcode(next(get)) == ARETURN : get.desc.startsWith("Ljava/util/");
            if (!matters || Names.isCache(get.name)) {
                return null;
            }
            return isCommand || mayReturnContainer() ? Use.READ : Use.CONSULT;
        }
        if (Names.isCache(get.name)) {
            return isCommand && !isInternal() && !isArray ? Use.WRITE : Use.MEMO;
        }
        if (counts && get.desc.startsWith(ATOMIC, 1)) {
            return numbersInstances() ? Use.MEMO : isInternal() ? Use.COUNT : Use.WRITE;
        }
        if (isArray && fillsEmptySlots && !storesGivenElement || isConstructor && opcode(next(get)) == LDC) {
            // What is stored does not depend on the caller, so it only fills a cache.
            return Use.MEMO;
        }
        if (isCommand) {
            return Use.WRITE;
        }
        if (initialisesLazily
                || Names.isInitialiser(method.name) && isInternal()
                || (isArray ? readsArrays : looksUp)) {
            return returnsValue || isInternal() || initialisesLazily || isConstructor ? Use.MEMO : Use.WRITE;
        }
        return isInternal() ? Use.STORE : Use.WRITE;
    }

    /** Whether this call looks into a map that the method uses as a cache, wherever that map came from. */
    boolean consultsMemo(MethodInsnNode call) {
        return !isCommand
                && mutates
                && returnsValue
                && call.getOpcode() != INVOKESTATIC
                && call.owner.startsWith("java/util/")
                && call.owner.endsWith("Map")
                && (LOOKUPS.contains(call.name) || MEMOIZERS.contains(call.name));
    }

    /** Whether this query locks a shared object in order to work in it, as in a pooled buffer or a reused parser. */
    boolean borrows(FieldInsnNode get) {
        return !isCommand && returnsValue && isLocked(get);
    }

    private boolean mayReturnContainer() {
        String result = Type.getReturnType(method.desc).getDescriptor();
        return result.startsWith("[")
                || result.startsWith("Ljava/util/")
                || result.equals("Ljava/lang/Object;")
                || result.equals("Ljava/lang/Iterable;");
    }

    /** Whether the method makes an object, so that a counter which it raises only numbers the instances. */
    private boolean numbersInstances() {
        int result = Type.getReturnType(method.desc).getSort();
        return isConstructor || constructs && result == Type.OBJECT && !method.desc.endsWith(")Ljava/lang/String;");
    }

    private boolean isInternal() {
        return (method.access & (ACC_PUBLIC | ACC_PROTECTED)) == 0;
    }

    private boolean mayStoreInto(String array) {
        int kind = array.startsWith("[[") ? -1 : "IJFDLBCS".indexOf(array.charAt(1) == 'Z' ? 'B' : array.charAt(1));
        // Storing `true` looks like a coverage probe, so a command is taken to store into any boolean array.
        return isCommand && array.equals("[Z") || (kind < 0 ? arrayStores != 0 : (arrayStores & 1 << kind) != 0);
    }

    /** Whether a field may hold an array or a collection. A static one of a user's type may subclass a collection. */
    static boolean mayHoldContainer(FieldInsnNode get) {
        return get.desc.startsWith("[")
                || get.desc.startsWith("Ljava/util/")
                || get.getOpcode() == GETSTATIC && get.desc.startsWith("L") && !get.desc.startsWith("Ljava/");
    }
}
