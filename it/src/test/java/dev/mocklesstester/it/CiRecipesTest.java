package dev.mocklesstester.it;

import static dev.mocklesstester.it.Text.assertHas;
import static dev.mocklesstester.it.Text.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/**
 * Runs the commands of the recipes in {@code docs/ci}. Each job has a checkout of its own, and folders stand in for
 * the CI system's caches, artifacts and volumes.
 */
@Tag("slow")
class CiRecipesTest {
    private static final Path RECIPES = Path.of("../docs/ci").toAbsolutePath().normalize();

    @TempDir
    private Path temp;

    private Path origin;
    private int jobs;

    @BeforeEach
    void publishTheExample() throws IOException {
        origin = temp.resolve("origin.git");
        Project example = Project.copy(Path.of("../example"), temp.resolve("example"));
        example.write(".mvn/maven.config", "-Dmockless.executionsPerClass=300\n-Dmockless.classes=Money,Product\n");
        example.with("ORIGIN", origin.toString())
                .with("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
                .shell("git init --quiet --initial-branch=main; git add .\n"
                        + "git -c user.name=A -c user.email=a@example.invalid commit --quiet -m Start\n"
                        + "git clone --quiet --bare . \"$ORIGIN\"\n"
                        + "git -C \"$ORIGIN\" config receive.advertisePushOptions true")
                .succeed();
    }

    @Test
    void theyPassTheirLinters() throws IOException {
        Project anywhere = job().with("TOOLS", Jdks.TOOLS.toString()).with("RECIPES", RECIPES.toString());
        assertTrue(Files.isDirectory(Jdks.TOOLS.resolve("schemas")), "Run scripts/get-test-tools first.");
        JsonObject gitlab = recipe("gitlab.yml").get(0);
        List<JsonObject> kubernetes = recipe("kubernetes.yml");
        anywhere.write("shard.sh", gitlabScript(gitlab, "shard"));
        anywhere.write("aggregate.sh", gitlabScript(gitlab, "aggregate"));
        anywhere.write("shard-pod.sh", podScript(kubernetes.get(1)));
        anywhere.write("aggregate-pod.sh", podScript(kubernetes.get(2)));

        anywhere.shell("\"$TOOLS/actionlint/bin/actionlint\" \"$RECIPES/github.yml\"\n"
                        + "\"$TOOLS/schemas/bin/check-jsonschema\" --builtin-schema gitlab-ci \"$RECIPES/gitlab.yml\"\n"
                        + "\"$TOOLS/schemas/bin/kubernetes-validate\" --strict \"$RECIPES/kubernetes.yml\"\n"
                        + "shellcheck --shell=bash ./*.sh")
                .succeed();
    }

    @Test
    void githubOpensAPullRequestAndTheNextNightUpdatesItWithoutSearching() throws IOException {
        JsonObject workflow = recipe("github.yml").get(0);
        Path calls = temp.resolve("bin/calls");
        Files.createDirectories(calls.getParent());
        Files.writeString(
                calls.resolveSibling("gh"),
                "#!/bin/bash\ncalls=${0%/*}/calls\n"
                        + "if [ \"$2\" = list ]; then grep -s create \"$calls\" || true; exit; fi\n"
                        + "{ echo \"$*\"; cat \"${@: -1}\"; } >> \"$calls\"\n");
        assertTrue(calls.resolveSibling("gh").toFile().setExecutable(true));

        assertHas(githubNight(workflow, "first"), "Searching");
        assertHas(Files.readString(calls), "pr create --head mocklesstester --base main", "Money");
        assertTheBranchAddsTheTests();

        assertLacks(githubNight(workflow, "second"), "Searching");
        assertHas(Files.readString(calls), "pr edit mocklesstester");
        assertTheBranchAddsTheTests();
    }

    @Test
    void gitlabPushesABranchForAMergeRequest() throws IOException {
        JsonObject pipeline = recipe("gitlab.yml").get(0);
        JsonObject variables = at(pipeline, ".mocklesstester", "variables").getAsJsonObject();
        int total = at(pipeline, "mocklesstester-shard", "parallel").getAsInt();
        String artifact = list(pipeline, "mocklesstester-shard", "artifacts", "paths")
                .get(0)
                .getAsString();
        Project aggregate = with(checkout(), variables);
        for (int index = 1; index <= total; index++) {
            Project shard = with(checkout(), variables);
            shard.with("CI_NODE_INDEX", "" + index).with("CI_NODE_TOTAL", "" + total);
            shard.shell(gitlabScript(pipeline, "shard")).succeed();
            Project.copy(shard.path(artifact), aggregate.path(artifact));
        }

        aggregate
                .with("CI_COMMIT_REF_NAME", "main")
                .with("CI_SERVER_HOST", "gitlab.invalid")
                .with("CI_PROJECT_PATH", "shop")
                .with("MOCKLESS_PUSH_TOKEN", "token")
                .with("GIT_CONFIG_COUNT", "1")
                .with("GIT_CONFIG_KEY_0", "url." + origin + ".insteadOf")
                .with("GIT_CONFIG_VALUE_0", "https://oauth2:token@gitlab.invalid/shop.git")
                .shell(gitlabScript(pipeline, "aggregate"))
                .succeed();

        assertTheBranchAddsTheTests();
        String cached =
                list(pipeline, ".mocklesstester", "cache", "paths").get(0).getAsString();
        assertTrue(Files.isDirectory(aggregate.path(cached).resolve("classes")));
    }

    @Test
    void kubernetesPodsShareAVolumeSideBySide() throws IOException {
        List<JsonObject> manifests = recipe("kubernetes.yml");
        int completions = at(manifests.get(1), "spec", "jobTemplate", "spec", "completions")
                .getAsInt();
        List<Build> pods = new ArrayList<>();
        for (int index = 0; index < completions; index++) {
            Project pod = pod(manifests.get(1)).with("JOB_COMPLETION_INDEX", "" + index);
            pods.add(pod.shell(podScript(manifests.get(1))));
        }
        pods.forEach(Build::succeed);

        pod(manifests.get(2)).shell(podScript(manifests.get(2))).succeed();

        assertTheBranchAddsTheTests();
        assertTrue(Files.exists(temp.resolve("volume/index.html")));
    }

    /** Returns what the shards printed. */
    private String githubNight(JsonObject workflow, String night) throws IOException {
        Path cache = temp.resolve("cache");
        JsonArray shards = list(workflow, "jobs", "shard", "strategy", "matrix", "shard");
        StringBuilder output = new StringBuilder();
        for (JsonElement shard : shards) {
            output.append(githubJob(workflow, "shard", shard.getAsInt(), cache, temp.resolve(night)));
        }
        githubJob(workflow, "aggregate", 0, cache, temp.resolve(night));
        return output.toString();
    }

    private String githubJob(JsonObject workflow, String name, int shard, Path cache, Path artifacts)
            throws IOException {
        Path runnerTemp = Files.createTempDirectory(temp, "runner");
        Project job = with(checkout(), workflow.getAsJsonObject("env"))
                .with("RUNNER_TEMP", runnerTemp.toString())
                .with("GITHUB_REF_NAME", "main")
                .with("PATH", temp.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
        int total =
                list(workflow, "jobs", "shard", "strategy", "matrix", "shard").size();
        StringBuilder output = new StringBuilder();
        for (JsonElement written : list(workflow, "jobs", name, "steps")) {
            String json = written.toString()
                    .replace("${{ matrix.shard }}", "" + shard)
                    .replace("${{ strategy.job-total }}", "" + total)
                    .replace("${{ runner.temp }}", runnerTemp.toString());
            JsonObject step = new Gson().fromJson(json, JsonObject.class);
            if (step.has("run")) {
                with(job, step.has("env") ? step.getAsJsonObject("env") : new JsonObject());
                output.append(job.shell(step.get("run").getAsString()).succeed().output());
            } else if (step.has("with") && step.getAsJsonObject("with").has("path")) {
                Path path = job.path(at(step, "with", "path").getAsString());
                String action = step.get("uses").getAsString();
                Path store = action.contains("cache") ? cache : artifacts;
                boolean fetches = action.matches(".*(restore|download).*");
                assertTrue(fetches || Files.exists(path), () -> "Nothing to keep for " + step);
                job.with("FROM", (fetches ? store : path).toString())
                        .with("TO", (fetches ? path : store).toString())
                        .shell("if [ -d \"$FROM\" ]; then mkdir -p \"$TO\"; cp -r \"$FROM/.\" \"$TO\"; fi")
                        .succeed();
            }
        }
        return output.toString();
    }

    private void assertTheBranchAddsTheTests() throws IOException {
        String tests = "src/test/java/com/example/shop/";
        Build diff = checkout().shell("git diff --name-only main origin/mocklesstester");

        assertEquals(
                List.of(tests + "MoneyMocklessTest.java", tests + "ProductMocklessTest.java"),
                diff.succeed().output().lines().collect(Collectors.toList()));
    }

    private Project job() throws IOException {
        return Project.empty(temp.resolve("job " + ++jobs)).with("REPOSITORY", origin.toString());
    }

    private Project checkout() throws IOException {
        Project job = job();
        job.shell("git clone --quiet \"$REPOSITORY\" .").succeed();
        return job;
    }

    private Project pod(JsonObject cronJob) throws IOException {
        Project pod = job();
        for (JsonElement variable : list(container(cronJob), "env")) {
            pod.with(at(variable, "name").getAsString(), at(variable, "value").getAsString());
        }
        return pod.with("VOLUME", temp.resolve("volume").toString());
    }

    private static Project with(Project job, JsonObject variables) {
        variables.asMap().forEach((name, value) -> job.with(name, value.getAsString()));
        return job;
    }

    private static String gitlabScript(JsonObject pipeline, String job) {
        return list(pipeline, "mocklesstester-" + job, "script").asList().stream()
                .map(JsonElement::getAsString)
                .collect(Collectors.joining("\n"));
    }

    private static String podScript(JsonObject cronJob) {
        return list(container(cronJob), "args").get(0).getAsString();
    }

    private static JsonElement container(JsonObject cronJob) {
        return list(cronJob, "spec", "jobTemplate", "spec", "template", "spec", "containers")
                .get(0);
    }

    /** Its YAML documents. */
    private static List<JsonObject> recipe(String name) throws IOException {
        List<JsonObject> documents = new ArrayList<>();
        new Yaml()
                .loadAll(Files.readString(RECIPES.resolve(name)))
                .forEach(document ->
                        documents.add(new Gson().toJsonTree(document).getAsJsonObject()));
        return documents;
    }

    private static JsonArray list(JsonElement json, String... path) {
        return at(json, path).getAsJsonArray();
    }

    private static JsonElement at(JsonElement json, String... path) {
        JsonElement found = json;
        for (String field : path) {
            found = found.getAsJsonObject().get(field);
        }
        return found;
    }
}
