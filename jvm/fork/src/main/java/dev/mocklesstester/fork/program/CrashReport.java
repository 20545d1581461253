package dev.mocklesstester.fork.program;

import dev.mocklesstester.fork.probe.CaughtCrashes;
import dev.mocklesstester.fork.probe.Loops;
import dev.mocklesstester.fork.wire.Codes.CrashKind;
import dev.mocklesstester.fork.wire.Output;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Says where a program crashed. {@code Crash} in {@code native/search/src/crash_search/crash.rs} has the fields. */
final class CrashReport {
    private static final String OWN_CLASSES = "dev.mocklesstester.fork.";
    private static final int LONGEST_MESSAGE = 400;

    private final List<Field> blankFields = new ArrayList<>();
    private boolean isDetailed;
    private Throwable crash;
    private Throwable thrown;

    void reset(boolean isDetailed) {
        this.isDetailed = isDetailed;
        crash = null;
        thrown = null;
        blankFields.clear();
        Loops.reset(isDetailed);
    }

    /** Notes that a statement ended with {@code thrown}, which is or wraps {@code crash}. */
    void note(Throwable crash, Throwable thrown, Object[] values, int count) {
        if (CaughtCrashes.kindOf(crash) == CrashKind.NONE) {
            return;
        }
        this.crash = crash;
        this.thrown = thrown;
        for (int i = 0; isDetailed && i < count; i++) {
            if (values[i] != null) {
                addBlankFields(values[i]);
            }
        }
    }

    /** Keeps the program from being reported, and so spares the cost of reading its stack trace. */
    void discard() {
        reset(false);
    }

    void write(Output out) {
        CrashKind kind = crash == null ? CrashKind.ENDLESS_LOOP : CaughtCrashes.kindOf(crash);
        List<StackTraceElement> frames = crash == null && !isDetailed ? List.of() : frames(kind);
        if (frames.isEmpty()) {
            out.code(CrashKind.NONE);
            return;
        }
        String message = isDetailed && crash != null ? crash.getMessage() : null;
        out.code(kind)
                .text(crash == null ? "" : crash.getClass().getName())
                .text(thrown == crash ? "" : thrown.getClass().getName())
                .text(message == null ? "" : message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)));
        int count = isDetailed || kind == CrashKind.STACK_OVERFLOW ? frames.size() : 1;
        out.i32(count);
        for (StackTraceElement frame : frames.subList(0, count)) {
            out.text(frame.getClassName()).text(frame.getMethodName()).i32(Math.max(0, frame.getLineNumber()));
        }
        out.i32(blankFields.size());
        for (Field field : blankFields) {
            out.text(field.getDeclaringClass().getName()).text(field.getName());
        }
    }

    private List<StackTraceElement> frames(CrashKind kind) {
        List<StackTraceElement> all = crash != null
                ? Arrays.asList(crash.getStackTrace())
                : Loops.stack().stream()
                        .map(StackWalker.StackFrame::toStackTraceElement)
                        .collect(Collectors.toList());
        List<StackTraceElement> frames = new ArrayList<>();
        for (StackTraceElement frame : all) {
            if (frame.getModuleName() == null && !isOurs(frame)) {
                frames.add(frame);
            }
        }
        if (kind != CrashKind.STACK_OVERFLOW) {
            return frames;
        }
        // The stack may run out anywhere in the cycle, so its calls are sorted to give the same answer each time.
        return frames.stream()
                .filter(frame -> Collections.frequency(frames, frame) > 1)
                .distinct()
                .sorted(Comparator.comparing(StackTraceElement::getClassName)
                        .thenComparingInt(StackTraceElement::getLineNumber))
                .collect(Collectors.toList());
    }

    private static boolean isOurs(StackTraceElement frame) {
        return frame.getClassName().startsWith(OWN_CLASSES)
                || frame.getClassName().startsWith("dev.mocklesstester.guard.");
    }

    private void addBlankFields(Object value) {
        try {
            for (Class<?> type = value.getClass(); !type.getModule().isNamed(); type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible() && isBlank(field, value)) {
                        blankFields.add(field);
                    }
                }
            }
        } catch (IllegalAccessException | LinkageError unreadable) {
            // A class with a field of a missing type has no fields to report.
        }
    }

    private static boolean isBlank(Field field, Object owner) throws IllegalAccessException {
        Object value = field.get(owner);
        if (field.getType().isPrimitive()) {
            return value instanceof Number && ((Number) value).doubleValue() == 0;
        }
        return value == null;
    }
}
