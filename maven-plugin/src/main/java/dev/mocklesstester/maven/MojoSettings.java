package dev.mocklesstester.maven;

import dev.mocklesstester.core.MocklessException;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.plugin.logging.Log;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** A private copy of another plugin's configuration, read as that plugin would see it, defaults and -D included. */
final class MojoSettings {
    private final MojoExecution execution;
    private final Xpp3Dom configuration;
    private final PluginParameterExpressionEvaluator evaluator;
    private Log log;

    MojoSettings(MavenSession session, MojoExecution execution) {
        this(execution, execution.getConfiguration(), new PluginParameterExpressionEvaluator(session, execution));
    }

    private MojoSettings(MojoExecution execution, Xpp3Dom configuration, PluginParameterExpressionEvaluator evaluator) {
        this.execution = execution;
        this.configuration = new Xpp3Dom(configuration);
        this.evaluator = evaluator;
    }

    Plugin plugin() {
        return execution.getPlugin();
    }

    /** Returns the items of a list whose items are themselves trees, such as dependencies. */
    List<MojoSettings> items(String name) {
        List<MojoSettings> items = new ArrayList<>();
        for (Xpp3Dom item : childrenOf(name)) {
            items.add(new MojoSettings(execution, item, evaluator));
        }
        return items;
    }

    Optional<String> text(String name) {
        return Optional.ofNullable(configuration.getChild(name)).flatMap(this::valueOf);
    }

    boolean flag(String name) {
        return text(name).map(Boolean::parseBoolean).orElse(false);
    }

    List<String> list(String name) {
        List<String> items = new ArrayList<>();
        text(name).ifPresent(joined -> items.addAll(List.of(joined.split("\\s*,\\s*"))));
        for (Xpp3Dom item : childrenOf(name)) {
            valueOf(item).ifPresent(items::add);
        }
        return items;
    }

    /** Reads a map, whose entries are {@code <key>value</key>} or a {@code <property>} with a name and a value. */
    SortedMap<String, String> map(String name) {
        SortedMap<String, String> entries = new TreeMap<>();
        for (Xpp3Dom entry : childrenOf(name)) {
            if (entry.getChild("name") != null && entry.getChild("value") != null) {
                entries.put(
                        entry.getChild("name").getValue(),
                        valueOf(entry.getChild("value")).orElse(""));
            } else {
                entries.put(entry.getName(), valueOf(entry).orElse(""));
            }
        }
        return entries;
    }

    /** Sets a parameter, unless this version of the plugin does not have it. */
    MojoSettings set(String name, Object value) {
        replace(name).ifPresent(element -> element.setValue(value.toString()));
        return this;
    }

    MojoSettings setList(String name, List<String> items) {
        replace(name)
                .ifPresent(element -> items.forEach(item -> {
                    Xpp3Dom child = new Xpp3Dom("item");
                    child.setValue(item);
                    element.addChild(child);
                }));
        return this;
    }

    /** Unsets parameters, so that not even a property on the command line reaches them. */
    MojoSettings remove(String... names) {
        for (int i = configuration.getChildCount() - 1; i >= 0; i--) {
            if (List.of(names).contains(configuration.getChild(i).getName())) {
                configuration.removeChild(i);
            }
        }
        return this;
    }

    /** Returns the configuration itself, for editing the parameters that have nested elements. */
    Xpp3Dom tree() {
        return configuration;
    }

    MojoSettings copy() {
        return new MojoSettings(execution, configuration, evaluator);
    }

    /** Makes the mojo write to this log instead of the console. */
    MojoSettings logTo(Log ours) {
        log = ours;
        return this;
    }

    /** Returns the text that the POM or a property gives an element of the {@link #tree}, but not its default. */
    Optional<String> statedText(Xpp3Dom element) {
        return objectOf(element.getValue())
                .filter(value -> value instanceof String || value instanceof File)
                .map(Object::toString);
    }

    MojoExecution toExecution() {
        MojoExecution copy = new MojoExecution(execution.getMojoDescriptor(), "mocklesstester");
        copy.setConfiguration(configuration);
        return log == null ? copy : new InjectedExecution(copy, "log", log);
    }

    private Optional<Xpp3Dom> replace(String name) {
        remove(name);
        if (!execution.getMojoDescriptor().getParameterMap().containsKey(name)) {
            return Optional.empty();
        }
        Xpp3Dom element = new Xpp3Dom(name);
        configuration.addChild(element);
        return Optional.of(element);
    }

    private Xpp3Dom[] childrenOf(String name) {
        Xpp3Dom element = configuration.getChild(name);
        return element == null ? new Xpp3Dom[0] : element.getChildren();
    }

    private Optional<String> valueOf(Xpp3Dom element) {
        return evaluate(element.getValue()).or(() -> evaluate(element.getAttribute("default-value")));
    }

    private Optional<String> evaluate(String expression) {
        return objectOf(expression).map(Object::toString).filter(s -> !s.isBlank());
    }

    private Optional<Object> objectOf(String expression) {
        try {
            return Optional.ofNullable(evaluator.evaluate(expression));
        } catch (ExpressionEvaluationException e) {
            throw new MocklessException(
                    "Could not evaluate " + expression + " for " + plugin().getId() + ". Correct it in the POM.", e);
        }
    }
}
