import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.CharArrayReader;
import java.io.DataOutputStream;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.FilterReader;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.Writer;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Tries an oracle on the JDK's own implementations, and on ones that are broken on purpose. */
class Trial {
    /**
     * Gives "refuted" and the class on which the oracle failed, "untried" if it never gave an answer, "sharp" if it
     * also failed on a broken implementation, "blunt" if it did not, or "sound" if there is no way to break one.
     *
     * @param probe the class whose build method returns null if the oracle holds
     * @param roles a letter for each parameter: S is the subject, P a peer, T a twin, C a clone, K the sink of
     *     the one before it, and V any value
     */
    static String trial(String probe, String roles, String method) throws Exception {
        Method oracle = Arrays.stream(Class.forName(probe).getMethods())
                .filter(it -> it.getName().equals("build"))
                .findFirst()
                .get();
        boolean held = false;
        boolean caught = false;
        boolean wasBroken = false;
        for (int round = 0; round < 1200; round++) {
            Object[] arguments = arguments(oracle.getParameterTypes(), roles, round);
            Boolean holds = arguments == null ? null : holds(oracle, arguments);
            if (Boolean.FALSE.equals(holds)) {
                return "refuted " + arguments[0].getClass().getName();
            }
            held |= holds != null;
            if (holds != null && !caught) {
                arguments = arguments(oracle.getParameterTypes(), roles, round);
                Fault fault = new Fault(method, round);
                for (int i = 0; i < arguments.length; i++) {
                    if (roles.charAt(i) == 'S' || roles.charAt(i) == 'P') {
                        arguments[i] = fault.in(oracle.getParameterTypes()[0], arguments[i]);
                    }
                }
                wasBroken |= arguments[0] != null;
                caught = arguments[0] != null && Boolean.FALSE.equals(holds(oracle, arguments));
            }
        }
        return !held ? "untried" : caught ? "sharp" : wasBroken ? "blunt" : "sound";
    }

    private static Boolean holds(Method oracle, Object[] arguments) throws IllegalAccessException {
        try {
            return oracle.invoke(null, arguments) == null;
        } catch (InvocationTargetException | IllegalArgumentException noVerdict) {
            return null;
        }
    }

    private static Object[] arguments(Class<?>[] types, String roles, int round) {
        Random random = new Random(round * 0x9E3779B97F4A7C15L);
        long seed = random.nextLong();
        Object[] arguments = new Object[types.length];
        Map<Object, Object> sinks = new IdentityHashMap<>();
        for (int i = 0; i < types.length; i++) {
            char role = roles.charAt(i);
            if (role == 'V') {
                arguments[i] = value(types[i], random);
            } else if (role == 'C') {
                arguments[i] = cloneOf(arguments[0]);
            } else if (role == 'K') {
                arguments[i] = sinks.get(arguments[i - 1]);
            } else {
                boolean differs = role == 'P' && random.nextBoolean();
                arguments[i] = instance(types[0], new Random(differs ? random.nextLong() : seed), sinks);
            }
            if (arguments[i] == null) {
                return null;
            }
        }
        return arguments;
    }

    private static Object cloneOf(Object original) {
        try {
            return original.getClass().getMethod("clone").invoke(original);
        } catch (ReflectiveOperationException | RuntimeException e) {
            return null;
        }
    }

    private static String word(Random random) {
        String[] words = {"a", "b", "c", "a", "b", "", "A", "ab", "abc", " b ", "abcabc", "\u00e9\u00df"};
        return words[random.nextInt(words.length)];
    }

    private static Object value(Class<?> type, Random random) {
        int number = random.nextInt(7) - 1;
        if (type == int.class || type == Integer.class) {
            return random.nextInt(4) == 0 ? 'a' + number : number;
        } else if (type == long.class || type == double.class || type == float.class) {
            return number;
        } else if (type == char.class) {
            return (char) ('a' + number);
        } else if (type == boolean.class) {
            return random.nextBoolean();
        } else if (type == char[].class) {
            return word(random).toCharArray();
        } else if (type == byte[].class) {
            return word(random).getBytes(StandardCharsets.UTF_8);
        } else if (type.isArray() && type.getComponentType().isAssignableFrom(String.class)) {
            Object[] array = (Object[]) Array.newInstance(type.getComponentType(), number + 1);
            Arrays.fill(array, word(random));
            return array;
        }
        return type.isAssignableFrom(String.class) ? word(random) : instance(type, random, new IdentityHashMap<>());
    }

    /** Makes an object of the type, and notes in {@code sinks} where it would write to. */
    private static Object instance(Class<?> type, Random random, Map<Object, Object> sinks) {
        List<String> words = new ArrayList<>();
        Map<String, String> pairs = new LinkedHashMap<>();
        for (int left = random.nextInt(5); left > 0; left--) {
            words.add(word(random));
            pairs.put(word(random), word(random));
        }
        List<Supplier<Object>> makers = new ArrayList<>(makers(words, pairs, String.join("", words)));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        StringWriter text = new StringWriter();
        makers.addAll(writingTo(bytes, text));
        Collections.shuffle(makers, random);
        Object made = makers.stream().map(Supplier::get).filter(type::isInstance).findFirst().orElse(null);
        sinks.put(made, made instanceof OutputStream || made instanceof OutputStreamWriter ? bytes : text);
        return made;
    }

    private static List<Supplier<Object>> writingTo(ByteArrayOutputStream bytes, StringWriter text) {
        return Arrays.<Supplier<Object>>asList(
                () -> bytes,
                () -> new BufferedOutputStream(bytes, 4),
                () -> new DataOutputStream(bytes),
                () -> new PrintStream(bytes),
                () -> Base64.getEncoder().wrap(bytes),
                () -> text,
                () -> new BufferedWriter(text, 8),
                () -> new PrintWriter(text),
                () -> new OutputStreamWriter(bytes, StandardCharsets.UTF_8));
    }

    private static List<Supplier<Object>> makers(List<String> words, Map<String, String> pairs, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return Arrays.<Supplier<Object>>asList(
                () -> new ArrayList<>(words),
                () -> new LinkedList<>(words),
                () -> new Vector<>(words),
                () -> new CopyOnWriteArrayList<>(words),
                () -> Arrays.asList(words.toArray()),
                () -> Collections.unmodifiableList(new ArrayList<>(words)),
                () -> Collections.singletonList(text),
                () -> new ArrayDeque<>(words),
                () -> new PriorityQueue<>(words),
                () -> new ArrayBlockingQueue<>(Math.max(2, words.size()), false, words),
                () -> new ConcurrentLinkedDeque<>(words),
                () -> filled(new LinkedBlockingDeque<>(2), words),
                () -> Collections.asLifoQueue(new ArrayDeque<>(words)),
                () -> new HashSet<>(words),
                () -> new LinkedHashSet<>(words),
                () -> new TreeSet<>(words),
                () -> Collections.unmodifiableSet(new HashSet<>(words)),
                () -> Collections.emptySet(),
                () -> new HashMap<>(pairs),
                () -> new LinkedHashMap<>(pairs),
                () -> new TreeMap<>(pairs),
                () -> new TreeMap<>(pairs).descendingMap(),
                () -> new ConcurrentSkipListMap<>(pairs),
                () -> Collections.unmodifiableSortedMap(new TreeMap<>(pairs)),
                () -> new Hashtable<>(pairs),
                () -> new ConcurrentHashMap<>(pairs),
                () -> Collections.unmodifiableMap(new HashMap<>(pairs)),
                () -> new HashMap<>(pairs).keySet(),
                () -> new HashMap<>(pairs).values(),
                () -> new AbstractMap.SimpleEntry<>(text, "a"),
                () -> new AbstractMap.SimpleImmutableEntry<>("a", text),
                () -> new ArrayList<>(words).iterator(),
                () -> new LinkedList<>(words).listIterator(),
                () -> new ArrayList<>(words).listIterator(words.size() / 2),
                () -> Arrays.asList(words.toArray()).listIterator(),
                () -> Collections.unmodifiableList(words).listIterator(words.size() / 2),
                () -> new TreeSet<>(words).iterator(),
                () -> Collections.unmodifiableList(words).iterator(),
                () -> String.CASE_INSENSITIVE_ORDER,
                () -> Comparator.<String>reverseOrder(),
                () -> text,
                () -> new StringBuilder(text),
                () -> new StringBuffer(text),
                () -> CharBuffer.wrap(text),
                () -> words.size(),
                () -> words.size() / 2.0,
                () -> BigDecimal.valueOf(words.size(), text.length()),
                () -> new Date(words.size()),
                () -> new Object(),
                () -> new IllegalStateException(text),
                () -> Locale.ROOT,
                () -> StandardCharsets.UTF_8,
                () -> new ByteArrayInputStream(bytes),
                () -> new BufferedInputStream(new ByteArrayInputStream(bytes)),
                () -> new StringReader(text),
                () -> new CharArrayReader(text.toCharArray()),
                () -> new BufferedReader(new StringReader(text)),
                () -> (Predicate<Object>) words::contains,
                () -> (UnaryOperator<Object>) value -> value + "!",
                () -> (Function<Object, Object>) value -> text,
                () -> (BiFunction<Object, Object, Object>) (first, second) -> first + "" + second,
                () -> (Consumer<Object>) value -> {},
                () -> (BiConsumer<Object, Object>) (first, second) -> {});
    }

    private static Object filled(LinkedBlockingDeque<String> bounded, List<String> words) {
        words.forEach(bounded::offer);
        return bounded;
    }

    /** One method going wrong in one of four ways: never done, always off, off now and then, or failing later. */
    private static final class Fault {
        private final String method;
        private final int way;
        private final Random random;
        private final Map<Object, Object> originals = new IdentityHashMap<>();
        private int calls;

        Fault(String method, int round) {
            this.method = method;
            way = round % 4;
            random = new Random(round * 0x9E3779B97F4A7C15L);
        }

        /** Null if nothing can stand in for the type. */
        Object in(Class<?> type, Object original) {
            if (type == InputStream.class) {
                return brokenStream((InputStream) original, way);
            } else if (type == Reader.class) {
                return brokenReader((Reader) original, way);
            } else if (type == OutputStream.class) {
                return brokenOutput((OutputStream) original, way);
            } else if (type == Writer.class) {
                return brokenWriter((Writer) original, way);
            } else if (!type.isInterface() && type != Object.class) {
                return null;
            }
            Class<?>[] interfaces = {type.isInterface() ? type : Runnable.class};
            InvocationHandler handler = (proxy, called, arguments) -> answer(original, called, arguments);
            Object broken = Proxy.newProxyInstance(type.getClassLoader(), interfaces, handler);
            originals.put(broken, original);
            return broken;
        }

        private Object answer(Object original, Method called, Object[] arguments) throws Throwable {
            boolean isBroken = called.getName().equals(method);
            int call = isBroken ? calls++ : 0;
            if (isBroken && way == 0) {
                return wrong(called.getReturnType(), null);
            } else if (isBroken && way == 3 && call > 0) {
                throw new NoSuchElementException();
            }
            for (int i = 0; arguments != null && i < arguments.length; i++) {
                arguments[i] = originals.getOrDefault(arguments[i], arguments[i]);
            }
            try {
                Object result = called.invoke(original, arguments);
                boolean isWrong = isBroken && (way == 1 || (way == 2 && random.nextBoolean()));
                return isWrong ? wrong(called.getReturnType(), result) : result;
            } catch (InvocationTargetException e) {
                if (isBroken) {
                    return wrong(called.getReturnType(), null);
                }
                throw e.getCause();
            }
        }

        private Object wrong(Class<?> type, Object right) {
            if (type == boolean.class) {
                return !Boolean.TRUE.equals(right);
            } else if (type == int.class) {
                return right == null ? -2 : (Integer) right < 0 ? 1 : (Integer) right + 1;
            } else if (type == char.class) {
                return '?';
            } else if (type == Object[].class) {
                return new Object[] {"wrong"};
            } else if (right instanceof Collection) {
                List<Object> rest = ((Collection<?>) right).stream().skip(1).collect(Collectors.toList());
                return right instanceof Set ? new HashSet<>(rest) : rest;
            } else if (right instanceof SortedMap) {
                TreeMap<?, ?> rest = new TreeMap<>((SortedMap<?, ?>) right);
                rest.pollFirstEntry();
                return rest;
            } else if (right instanceof Iterator) {
                String step = type == Iterator.class ? "next" : "previous";
                return (way == 1 ? new Fault("remove", 0) : new Fault(step, 1)).in(type, right);
            }
            return (right != null || way == 2) && type.isAssignableFrom(String.class) ? "wrong" : null;
        }
    }

    private static InputStream brokenStream(InputStream original, int way) {
        return new FilterInputStream(original) {
            @Override
            public int read() throws IOException {
                return way == 0 ? (byte) super.read() : super.read();
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                return way == 1 ? super.read(buffer, 0, 1) : super.read(buffer, offset, length);
            }

            @Override
            public long skip(long count) throws IOException {
                return way == 2 ? count : super.skip(count);
            }

            @Override
            public synchronized void reset() {}
        };
    }

    private static Reader brokenReader(Reader original, int way) {
        return new FilterReader(original) {
            @Override
            public int read() throws IOException {
                return way == 0 ? (byte) super.read() : super.read();
            }

            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                return way == 1 ? super.read(buffer, 0, 1) : super.read(buffer, offset, length);
            }

            @Override
            public long skip(long count) throws IOException {
                return way == 2 ? count : super.skip(count);
            }

            @Override
            public void reset() {}
        };
    }

    private static OutputStream brokenOutput(OutputStream original, int way) {
        return new FilterOutputStream(original) {
            @Override
            public void write(int value) throws IOException {
                out.write(way == 0 && value < 0 ? '?' : value);
            }

            @Override
            public void write(byte[] bytes) throws IOException {
                out.write(bytes, 0, way == 0 ? bytes.length / 2 : bytes.length);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, way == 1 ? 0 : offset, way == 2 ? bytes.length - offset : length);
            }

            @Override
            public void close() throws IOException {
                super.close();
                out = way == 3 ? null : out;
            }
        };
    }

    private static Writer brokenWriter(Writer original, int way) {
        return new FilterWriter(original) {
            @Override
            public void write(int value) throws IOException {
                out.write(way == 0 ? '?' : value);
            }

            @Override
            public void write(char[] characters, int offset, int length) throws IOException {
                out.write(characters, offset, way == 1 ? characters.length - offset : length);
            }

            @Override
            public void write(String text, int offset, int length) throws IOException {
                out.write(text, way == 1 ? 0 : offset, length);
            }

            @Override
            public Writer append(CharSequence text) throws IOException {
                return way == 0 ? out.append('?') : super.append(text);
            }

            @Override
            public void close() throws IOException {
                if (way != 2) {
                    super.close();
                }
                out = way == 3 ? null : out;
            }
        };
    }
}
