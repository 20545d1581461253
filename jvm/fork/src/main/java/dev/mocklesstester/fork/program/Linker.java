package dev.mocklesstester.fork.program;

import dev.mocklesstester.fork.load.ScopeLoader;
import dev.mocklesstester.fork.wire.Codes.OperationKind;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** Turns each {@link Operation} into something callable in one class loader, on first use. */
public final class Linker {
    interface Action {
        Object apply(Object[] arguments) throws Throwable;
    }

    static final class Linked {
        final Operation operation;
        final Action action;

        /** Marks the arguments that Java would dereference or unbox, one bit each. */
        final long notNull;

        /** A reference result must be an instance of this, since javac inserts a cast where generics were erased. */
        final Class<?> result;

        /** The clean-up of a block, or null. */
        Action cleanUp;

        /** Whether the clean-up takes the block's result, which a test then keeps in a field. */
        boolean isField;

        Linked(Operation operation, Action action, long notNull, Class<?> result) {
            this.operation = operation;
            this.action = action;
            this.notNull = notNull;
            this.result = result;
        }
    }

    private final ScopeLoader loader;
    private final List<Operation> operations;
    private final MethodHandles.Lookup lookup;
    private final Map<String, Class<?>> types = new HashMap<>();
    private final BaseClass baseClass;
    private Linked[] linked = new Linked[256];

    /** Whether the methods that run once before all tests of a class have run in this loader. */
    boolean isClassSetUp;

    public Linker(ScopeLoader loader, List<Operation> operations) throws ReflectiveOperationException {
        this.loader = loader;
        this.operations = operations;
        this.lookup = loader.testLookup();
        this.baseClass = new BaseClass(loader);
    }

    public ScopeLoader loader() {
        return loader;
    }

    Operation operation(int id) {
        return operations.get(id);
    }

    String testPackage() {
        return lookup.lookupClass().getPackageName();
    }

    Class<?> type(String descriptor) {
        return types.computeIfAbsent(descriptor, key -> methodType("()" + key).returnType());
    }

    Linked link(int id) throws ReflectiveOperationException {
        if (id >= linked.length) {
            linked = Arrays.copyOf(linked, 2 * id);
        }
        if (linked[id] == null) {
            linked[id] = link(operations.get(id));
        }
        return linked[id];
    }

    private Linked link(Operation operation) throws ReflectiveOperationException {
        MethodType signature = methodType(operation.signature);
        OperationKind kind = operation.kind;
        boolean hasReceiver = kind == OperationKind.CALL
                || kind == OperationKind.GET_FIELD
                || kind == OperationKind.SET_FIELD
                || kind == OperationKind.CONSTRUCT && isInner(signature.returnType());
        long notNull = hasReceiver ? 1 : 0;
        for (int i = 0; i < Math.min(Long.SIZE, signature.parameterCount()); i++) {
            notNull |= signature.parameterType(i).isPrimitive() ? 1L << i : 0;
        }
        if (kind == OperationKind.ARRAY_OF && notNull != 0) {
            notNull = -1;
        }
        Class<?> result = signature.returnType();
        Linked made =
                new Linked(operation, action(operation, result), notNull, result.isPrimitive() ? Object.class : result);
        if (kind == OperationKind.CALL_STATIC && operation.owner.contains("MocklessBlock")) {
            addCleanUp(made);
        }
        return made;
    }

    private void addCleanUp(Linked block) throws IllegalAccessException {
        for (Method method : type("L" + block.operation.owner + ";").getDeclaredMethods()) {
            if (method.getName().equals("mocklessCleanUp")) {
                block.cleanUp = spread(lookup.unreflect(method));
                block.isField = method.getParameterCount() == 1;
            }
        }
    }

    private static boolean isInner(Class<?> type) {
        return type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
    }

    private Action action(Operation operation, Class<?> result) throws ReflectiveOperationException {
        switch (operation.kind) {
            case VALUE:
            case CAST:
                return arguments -> arguments[0];
            case ARRAY_OF:
                return arguments -> arrayOf(result.getComponentType(), arguments);
            case ARRAY_OF_LENGTH:
                return arguments -> Array.newInstance(result.getComponentType(), (Integer) arguments[0]);
            case LIST_OF:
                return arguments -> new ArrayList<>(Arrays.asList(arguments));
            case SET_OF:
                return arguments -> new LinkedHashSet<>(Arrays.asList(arguments));
            case EACH:
                MethodHandle getter = handle(operation);
                return arguments -> each(arguments[0], getter);
            case LAMBDA_NOTHING:
            case LAMBDA_CONSTANT:
            case LAMBDA_FIRST_PARAMETER:
                return Lambdas.implement(loader, result, operation);
            case INHERITED:
                return baseClass.link(operation, type("L" + operation.owner + ";"));
            default:
                return spread(handle(operation).asFixedArity());
        }
    }

    private static Action spread(MethodHandle handle) {
        // With every type erased, all operations of one arity share their adapters' code.
        MethodHandle spread = handle.asType(handle.type().generic())
                .asSpreader(Object[].class, handle.type().parameterCount());
        return arguments -> (Object) spread.invokeExact(arguments);
    }

    private MethodHandle handle(Operation operation) throws ReflectiveOperationException {
        Class<?> owner = type("L" + operation.owner + ";");
        switch (operation.kind) {
            case CONSTRUCT:
                return lookup.findConstructor(owner, methodType(operation.descriptor));
            case CALL_STATIC:
                return lookup.findStatic(owner, operation.name, methodType(operation.descriptor));
            case CALL:
            case EACH:
                return lookup.findVirtual(owner, operation.name, methodType(operation.descriptor));
            case GET_STATIC:
                return lookup.findStaticGetter(owner, operation.name, type(operation.descriptor));
            case GET_FIELD:
                return lookup.findGetter(owner, operation.name, type(operation.descriptor));
            case SET_FIELD:
                return lookup.findSetter(owner, operation.name, type(operation.descriptor));
            default:
                throw new IllegalArgumentException(operation.kind + " has no member");
        }
    }

    private MethodType methodType(String descriptor) {
        return MethodType.fromMethodDescriptorString(descriptor, loader);
    }

    private static List<Object> each(Object items, MethodHandle getter) throws Throwable {
        List<Object> values = new ArrayList<>();
        for (Object item : items instanceof Object[] ? Arrays.asList((Object[]) items) : (Iterable<?>) items) {
            values.add(getter.invoke(item));
        }
        return values;
    }

    private static Object arrayOf(Class<?> element, Object[] items) {
        Object array = Array.newInstance(element, items.length);
        for (int i = 0; i < items.length; i++) {
            Array.set(array, i, items[i]);
        }
        return array;
    }
}
