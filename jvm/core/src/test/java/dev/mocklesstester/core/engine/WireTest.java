package dev.mocklesstester.core.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.Spending;
import dev.mocklesstester.core.job.TimeShare;
import dev.mocklesstester.core.options.Options;
import dev.mocklesstester.core.project.Framework;
import dev.mocklesstester.core.project.ProjectModel;
import dev.mocklesstester.core.run.SampleBuild;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the twins of the engine's types against the samples in {@code wire/}, as {@code tests/wire.rs} does for Rust. */
class WireTest {
    @TempDir
    Path root;

    @Test
    void eachTypeIsWrittenAsItWasRead() {
        checkRoundTrip(sample("generation"), Generation.class);
        checkRoundTrip(sample("change-set"), ChangeSet.class);
        checkRoundTrip(sample("refresh"), Refreshed.class);
        checkRoundTrip(sample("diff"), Compared.class);
        checkRoundTrip(sample("request").getAsJsonObject().get("before"), Before.class);
        checkRoundTrip(sample("request").getAsJsonObject().get("project"), ProjectModel.class);
    }

    @Test
    void theFindingsFileHasEachFieldThatIsReadOfIt() {
        String read = Json.GSON.toJson(Json.GSON.fromJson(sample("findings"), Finding.File.class));

        assertFalse(read.contains("null"), read);
    }

    @Test
    void theEventsHaveExactlyTheKindsAndFieldsOfTheSample() {
        JsonObject allFields = new JsonObject();
        sample("events").getAsJsonArray().forEach(event -> allFields
                .asMap()
                .putAll(event.getAsJsonObject().asMap()));
        Event[] events = Json.GSON.fromJson(sample("events"), Event[].class);

        checkRoundTrip(allFields, Event.class);
        assertEquals(
                List.of(Event.Kind.values()),
                Stream.of(events).map(event -> event.kind).collect(Collectors.toList()));
    }

    @Test
    void requestsHaveExactlyTheGoalsAndFieldsOfTheSample() throws Exception {
        JsonObject allFields = new JsonObject();
        List<String> goals = new ArrayList<>();
        for (Request request : oneOfEachKind()) {
            JsonObject json =
                    jsonOf(request.withBaseline(exec(), List.of(), List.of()).withExistingTests(List.of()));
            allFields.asMap().putAll(json.asMap());
            goals.add(json.get("goal").getAsString());
        }

        JsonObject expected = sample("request").getAsJsonObject();
        JsonObject options = allFields.getAsJsonObject("options");
        assertEquals(constants("Goal"), Set.copyOf(goals));
        assertEquals(expected.keySet(), allFields.keySet());
        assertEquals(expected.getAsJsonObject("options").keySet(), options.keySet());
        assertEquals(
                expected.getAsJsonObject("options").getAsJsonObject("llm").keySet(),
                options.getAsJsonObject("llm").keySet());
        assertEquals(expected.get("baselineProbes"), allFields.get("baselineProbes"));
    }

    @Test
    void diffSendsNoRevisionAndAShorterTimeUnlessOneIsSet() {
        SampleBuild build = new SampleBuild(root);
        build.options.put("since", "main");
        Supplier<JsonObject> sent =
                () -> jsonOf(Request.diff(build.job(), new Before("main", List.of()), TimeShare.UNLIMITED))
                        .getAsJsonObject("options");

        assertTrue(sent.get().get("since").isJsonNull());
        assertEquals(20, sent.get().get("secondsPerClass").getAsDouble());
        build.options.put("secondsPerClass", "60");
        assertEquals(60, sent.get().get("secondsPerClass").getAsDouble());
    }

    @Test
    void eachEnumHasExactlyTheConstantsOfTheSample() {
        assertEquals(constants("Framework"), namesOf(Framework.values()));
        assertEquals(constants("ChangeAction"), namesOf(ChangeSet.Action.values()));
        assertEquals(constants("RefreshAction"), namesOf(Refreshed.Action.values()));
        assertEquals(constants("DifferenceKind"), namesOf(Compared.Kind.values()));
        assertEquals(constants("ChangeStatus"), namesOf(Compared.Status.values()));
        // Only the report tells the uncovered mutants from the others that are alive.
        assertEquals(constants("SurvivorStatus"), namesOf(EnumSet.complementOf(EnumSet.of(Mutation.Status.UNCOVERED))));
        assertEquals(constants("Engine"), choicesOf("engine"));
        assertEquals(constants("Provider"), choicesOf("llm.provider"));
        assertEquals(constants("Feature"), choicesOf("experimental.without"));
    }

    /** Calls each factory method of {@link Request}, so that a new goal cannot be overlooked. */
    private List<Request> oneOfEachKind() throws ReflectiveOperationException {
        SampleBuild build = new SampleBuild(root);
        build.options.putAll(Map.of("llm.provider", "command", "llm.command", "ask"));
        Map<Class<?>, Object> arguments = Map.of(
                Job.class,
                build.job(),
                TimeShare.class,
                TimeShare.UNLIMITED,
                Spending.class,
                Spending.nothing(),
                Before.class,
                new Before("main", List.of()),
                Collection.class,
                List.of());
        List<Request> requests = new ArrayList<>();
        for (Method method : Request.class.getMethods()) {
            if (Modifier.isStatic(method.getModifiers())) {
                requests.add((Request) method.invoke(
                        null,
                        Stream.of(method.getParameterTypes())
                                .map(arguments::get)
                                .toArray()));
            }
        }
        return requests;
    }

    /** Writes execution data in which two runs have each hit another of a class's three probes. */
    private Path exec() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ExecutionDataWriter writer = new ExecutionDataWriter(bytes);
        writer.visitClassExecution(new ExecutionData(1, "shop/Cart", new boolean[] {true, false, false}));
        writer.visitClassExecution(new ExecutionData(1, "shop/Cart", new boolean[] {true, true, false}));
        Disk.writeAtomically(root.resolve("jacoco.exec"), bytes.toByteArray());
        return root.resolve("jacoco.exec");
    }

    private static void checkRoundTrip(JsonElement sample, Class<?> type) {
        assertEquals(sample, Json.GSON.toJsonTree(Json.GSON.fromJson(sample, type)));
    }

    private static JsonObject jsonOf(Request request) {
        return JsonParser.parseString(new String(request.toBytes(), StandardCharsets.UTF_8))
                .getAsJsonObject();
    }

    /** Reads an option's choices from the message for a wrong value. */
    private static Set<String> choicesOf(String option) {
        String message = assertThrows(MocklessException.class, () -> Options.parse(Map.of(option, "?")))
                .getMessage();
        return Set.of(message.substring(message.lastIndexOf(" of ") + " of ".length(), message.length() - 1)
                .split(", "));
    }

    private static Set<String> namesOf(Object constants) {
        return Set.of(Json.GSON.fromJson(Json.GSON.toJsonTree(constants), String[].class));
    }

    private static Set<String> constants(String name) {
        return namesOf(sample("constants").getAsJsonObject().get(name));
    }

    private static JsonElement sample(String name) {
        return Json.read(Path.of("../../wire", name + ".json"), JsonElement.class);
    }
}
