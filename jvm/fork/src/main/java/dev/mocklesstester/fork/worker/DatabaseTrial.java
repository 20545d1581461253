package dev.mocklesstester.fork.worker;

import dev.mocklesstester.fork.probe.Steps;
import dev.mocklesstester.fork.wire.Input;
import dev.mocklesstester.fork.wire.Output;
import dev.mocklesstester.guard.Guard;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Starts the test database under the guard, and reports what works on it and which tables it has. */
final class DatabaseTrial {
    private static final int MOST_CAUSES = 16;

    private final ClassLoader loader;
    private final List<String> failures = new ArrayList<>();
    private List<String> columns = List.of();

    DatabaseTrial(ClassLoader loader) {
        this.loader = loader;
    }

    /** Reads the calls to try, each a method's name and then the class that it takes, and whether to list the tables. */
    void run(String database, Input in, Output out) {
        List<String> calls = in.texts();
        boolean describes = in.u8() != 0;
        String problem = "";
        Thread.currentThread().setContextClassLoader(loader);
        Steps.grant(Long.MAX_VALUE / 2);
        Guard.arm();
        try {
            tryAll(Class.forName(database.replace('/', '.'), true, loader), calls, describes);
        } catch (ReflectiveOperationException | SQLException | RuntimeException | LinkageError e) {
            problem = rootCause(e);
        } finally {
            Guard.disarm();
        }
        String blocked = Guard.takeTrip();
        out.text(blocked == null ? problem : "the guard stopped it (" + blocked + ")");
        out.texts(failures).texts(columns);
    }

    private void tryAll(Class<?> type, List<String> calls, boolean describes)
            throws ReflectiveOperationException, SQLException {
        Method begin = type.getMethod("begin");
        Method close = type.getMethod("close");
        for (int i = 0; i < calls.size(); i += 2) {
            Object database = begin.invoke(null);
            try {
                Class<?> argument = Class.forName(calls.get(i + 1).replace('/', '.'), false, loader);
                type.getMethod(calls.get(i), Class.class).invoke(database, argument);
                failures.add("");
            } catch (ReflectiveOperationException | LinkageError e) {
                failures.add(rootCause(e));
            } finally {
                close.invoke(database);
            }
        }
        Object database = begin.invoke(null);
        try {
            if (describes) {
                columns = Columns.of((Connection) type.getMethod("connection").invoke(database));
            }
        } finally {
            close.invoke(database);
        }
    }

    private static String rootCause(Throwable thrown) {
        Throwable root = thrown;
        for (int depth = 0; depth < MOST_CAUSES && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        return root.toString();
    }
}
