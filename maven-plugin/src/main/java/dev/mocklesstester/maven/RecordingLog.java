package dev.mocklesstester.maven;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.apache.maven.plugin.logging.Log;

/** Keeps another plugin's warnings and errors, which name the lines that its exception does not. The rest is dropped. */
final class RecordingLog implements InvocationHandler {
    /** The level that each method of {@link Log} that is to be recorded writes at. */
    private static final Map<String, String> LEVELS = Map.of("error", "ERROR", "warn", "WARNING");

    private final StringBuffer text = new StringBuffer();

    Log asLog() {
        return (Log) Proxy.newProxyInstance(Log.class.getClassLoader(), new Class<?>[] {Log.class}, this);
    }

    String text() {
        return text.toString();
    }

    @Override
    public Object invoke(Object log, Method method, Object[] arguments) throws ReflectiveOperationException {
        String name = method.getName();
        if (method.getDeclaringClass() == Object.class) {
            return method.invoke(this, arguments);
        }
        if (LEVELS.containsKey(name)) {
            text.append("[" + LEVELS.get(name) + "] " + arguments[0] + "\n");
        }
        // The methods that log are void, and ignore this result.
        return name.equals("isErrorEnabled") || name.equals("isWarnEnabled");
    }
}
