package dev.mocklesstester.fork.mutant;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Type;

/** One version of a fixture in a loader of its own, whose static methods are called with every mix of sample values. */
final class Subject extends ClassLoader {
    private static final List<Object> SAMPLES = samples();

    private final String name;
    private final Function<String, byte[]> classes;

    Subject(String name, Function<String, byte[]> classes) {
        super(getPlatformClassLoader());
        this.name = name.replace('/', '.');
        this.classes = classes;
    }

    static byte[] compiled(String name) {
        try (InputStream in = Subject.class.getResourceAsStream('/' + name + ".class")) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** In the same order for every version of a fixture. */
    List<Call> calls() throws ClassNotFoundException {
        Method[] methods = loadClass(name).getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::toString));
        List<Call> calls = new ArrayList<>();
        for (Method method : methods) {
            if (Modifier.isStatic(method.getModifiers()) && !Modifier.isPrivate(method.getModifiers())) {
                method.setAccessible(true);
                addCalls(method, new Object[0], calls);
            }
        }
        return calls;
    }

    @Override
    protected Class<?> findClass(String wanted) throws ClassNotFoundException {
        if (wanted.equals(MutantSwitch.class.getName())) {
            return MutantSwitch.class;
        }
        if (!wanted.startsWith(name)) {
            throw new ClassNotFoundException(wanted);
        }
        byte[] bytes = classes.apply(wanted.replace('.', '/'));
        return defineClass(wanted, bytes, 0, bytes.length);
    }

    private static void addCalls(Method method, Object[] chosen, List<Call> calls) {
        if (chosen.length == method.getParameterCount()) {
            calls.add(new Call(method, chosen));
            return;
        }
        for (Object value : valuesOf(method.getParameterTypes()[chosen.length])) {
            Object[] longer = Arrays.copyOf(chosen, chosen.length + 1);
            longer[chosen.length] = value;
            addCalls(method, longer, calls);
        }
    }

    private static List<?> valuesOf(Class<?> type) {
        if (type == byte.class) {
            return IntStream.range(0, 12).mapToObj(i -> (byte) i).collect(Collectors.toList());
        }
        if (type == Object.class) {
            return Arrays.asList(null, "a", "b");
        }
        Class<?> boxed = MethodType.methodType(type).wrap().returnType();
        return SAMPLES.stream()
                .filter(value -> value == null ? !type.isPrimitive() : boxed.isInstance(value))
                .collect(Collectors.toList());
    }

    private static List<Object> samples() {
        List<Object> samples = new ArrayList<>();
        Collections.addAll(samples, 0, 1, -1, 3, Integer.MIN_VALUE, 0L, 1L, -1L, 35L, Long.MIN_VALUE);
        Collections.addAll(samples, 0f, -0f, 1f, 2.5f, Float.NaN, 0d, -0d, 1d, 2.5d, Double.NaN);
        Collections.addAll(samples, null, true, false, (short) 0, (short) 1, '\0', 'a', "", "a", new StringBuilder());
        Collections.addAll(samples, Optional.empty(), Optional.of(1));
        Collections.addAll(samples, Collections.emptyList(), new ArrayList<>(), List.of(1));
        Collections.addAll(samples, Collections.emptySet(), new HashSet<>(), Set.of(1));
        Collections.addAll(samples, Collections.emptyMap(), new HashMap<>(), Map.of(1, 2));
        return samples;
    }

    static final class Call {
        private final Method method;
        private final String descriptor;
        private final Object[] arguments;

        Call(Method method, Object[] arguments) {
            this.method = method;
            this.descriptor = Type.getMethodDescriptor(method);
            this.arguments = arguments;
        }

        boolean isTo(Mutant mutant) {
            return mutant.isIn(method.getName(), descriptor);
        }

        /** The result or exception, and what is left in a {@code StringBuilder} argument. */
        String outcome() throws IllegalAccessException {
            StringBuilder trace = new StringBuilder("ab");
            Object[] actual = arguments.clone();
            for (int i = 0; i < actual.length; i++) {
                actual[i] = actual[i] instanceof StringBuilder ? trace : actual[i];
            }
            try {
                Object result = method.invoke(null, actual);
                Object shown = result instanceof Stream ? Arrays.asList(((Stream<?>) result).toArray()) : result;
                return (shown == null ? null : shown.getClass()) + " " + shown + " " + trace;
            } catch (InvocationTargetException e) {
                return e.getCause().getClass() + " " + trace;
            }
        }

        @Override
        public String toString() {
            return method.getName() + Arrays.toString(method.getParameterTypes()) + Arrays.toString(arguments);
        }
    }
}
