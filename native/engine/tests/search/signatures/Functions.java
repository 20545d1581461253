package signatures;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

@SuppressWarnings({"rawtypes", "unchecked", "overloads"})
public class Functions {
    public Supplier<? extends Number> source;

    public interface Polymorphic {
        <T> T apply(T value);
    }

    public interface Reading {
        byte read(String... names) throws IOException;
    }

    public interface Narrowed extends Supplier<Object> {
        @Override
        String get();
    }

    public int run(Supplier<String> task) {
        return task.get() == null ? 1 : 2;
    }

    public int run(Callable<String> task) throws Exception {
        return task.call() == null ? 3 : 4;
    }

    public int run(Runnable task) {
        task.run();
        return 5;
    }

    public int map(Function<String, Integer> function) {
        return function.apply("a") > 3 ? 1 : 2;
    }

    public int map(ToIntFunction<String> function) {
        return function.applyAsInt("a") > 3 ? 3 : 4;
    }

    public <A, B> B apply(A value, Function<? super A, ? extends B> function) {
        return function.apply(value);
    }

    public int rawFunction(Function function) {
        return function.apply("a") == null ? 0 : 1;
    }

    public int anything(Predicate<?> test, Consumer<? super List<String>> sink) {
        sink.accept(null);
        return test.test(null) ? 1 : 0;
    }

    public int curried(Function<Integer, Supplier<Long>> function) {
        return function.apply(1).get() > 5 ? 1 : 0;
    }

    public int widened(BiFunction<Integer, Long, Double> function, LongUnaryOperator next) {
        return function.apply(1, 2L) > next.applyAsLong(3) ? 1 : 0;
    }

    public int unchanged(UnaryOperator<String> operator) {
        return "left alone".equals(operator.apply("left alone")) ? 1 : 0;
    }

    public int fresh(Supplier<byte[]> bytes) {
        return bytes.get() == bytes.get() ? 1 : 0;
    }

    public int freshList(Supplier<List<String>> lists) {
        lists.get().add("a");
        return lists.get().size();
    }

    public int polymorphic(Polymorphic function) {
        return function.apply("a") == null ? 0 : 1;
    }

    public int reading(Reading reading) throws IOException {
        return reading.read("a") < 0 ? 1 : 0;
    }

    public int narrowed(Narrowed narrowed) {
        Supplier<Object> wide = narrowed;
        return wide.get() == null ? 0 : 1;
    }

    public int fromField() {
        return source.get().intValue() > 2 ? 1 : 0;
    }

    public int asObject(Object value) {
        return value instanceof Runnable ? 1 : value instanceof Supplier ? 2 : 0;
    }

    public Function<? super String, ? extends Number> measure() {
        return text -> text.length();
    }
}
