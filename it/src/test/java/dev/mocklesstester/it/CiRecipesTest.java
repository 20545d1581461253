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
import java.util.stream.Stream;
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
    private static final String TOKEN = "made-up-token";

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
        for (String name : List.of("shard", "aggregate", "publish")) {
            anywhere.write(name + ".sh", gitlabScript(gitlab, name));
        }
        for (int at = 1; at < kubernetes.size(); at++) {
            for (JsonObject container : containers(kubernetes.get(at))) {
                anywhere.write(container.get("name").getAsString() + at + ".sh", script(container));
            }
        }

        anywhere.shell("\"$TOOLS/actionlint/bin/actionlint\" \"$RECIPES\"/github*.yml\n"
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

        assertAReviewersCommitIsKept(() -> githubJob(workflow, "publish", 0, temp, temp.resolve("second")));
    }

    @Test
    void onGithubNoJobThatRunsTheBuildMayPush() throws IOException {
        JsonObject workflow = recipe("github.yml").get(0);

        assertEquals("{\"contents\":\"read\"}", workflow.get("permissions").toString());
        for (String name : List.of("shard", "aggregate")) {
            String job = at(workflow, "jobs", name).toString();
            assertHas(job, "\"persist-credentials\":false");
            assertLacks(job, "permissions", "github.token", "secrets.");
        }
        assertLacks(at(workflow, "jobs", "publish").toString(), "mvn");
    }

    @Test
    void githubCommentsOnAPullRequestOnceAndThenUpdatesTheComment() throws IOException {
        JsonObject workflow = recipe("github-diff.yml").get(0);
        Project author = checkout();
        author.replace("src/main/java/com/example/shop/Order.java", "490", "590");
        author.shell("git checkout --quiet -b dearer; echo -Dmockless.executionsPerClass=2000 > .mvn/maven.config\n"
                        + "git -c user.name=A -c user.email=a@example.invalid commit --quiet -am 'Raise the fee'\n"
                        + "git push --quiet origin dearer; git -C \"$REPOSITORY\" symbolic-ref HEAD refs/heads/dearer")
                .succeed();
        Path calls = temp.resolve("bin/calls");
        Files.createDirectories(calls.getParent());
        Files.writeString(
                calls.resolveSibling("gh"),
                "#!/bin/bash\ncalls=${0%/*}/calls\n"
                        + "if [ \"$2\" = --paginate ]; then if [ -e \"$calls\" ]; then echo 31; fi; exit; fi\n"
                        + "body=${*: -1}; { echo \"$*\"; cat \"${body#body=@}\"; } >> \"$calls\"\n");
        assertTrue(calls.resolveSibling("gh").toFile().setExecutable(true));

        for (String job : List.of("diff", "comment", "comment")) {
            githubJob(workflow, job, 0, temp, temp.resolve("artifacts"));
        }

        assertHas(
                Files.readString(calls),
                "POST repos/acme/shop/issues/7/comments",
                "PATCH repos/acme/shop/issues/comments/31",
                "\n## MocklessTester diff\n",
                "590");
        assertEquals("{\"contents\":\"read\"}", workflow.get("permissions").toString());
        assertLacks(at(workflow, "jobs", "diff").toString(), "permissions", "github.token", "secrets.");
        assertLacks(at(workflow, "jobs", "comment").toString(), "mvn", "checkout");
    }

    @Test
    void githubUploadsTheProblemsOfOnlyThePullRequestsTests() throws IOException {
        JsonObject workflow = recipe("github-check.yml").get(0);
        Project author = checkout();
        author.write(
                "src/test/java/com/example/shop/MoneyTest.java",
                "package com.example.shop;\nclass MoneyTest {\n"
                        + "    @org.junit.jupiter.api.Test void times() { Money.ofCents(250).times(3); }\n}\n");
        author.shell("git checkout --quiet -b tested; git add src\n"
                        + "git -c user.name=A -c user.email=a@example.invalid commit --quiet -m 'Test Money'\n"
                        + "git push --quiet origin tested; git -C \"$REPOSITORY\" symbolic-ref HEAD refs/heads/tested")
                .succeed();
        Path artifacts = temp.resolve("artifacts");

        githubJob(workflow, "check", 0, temp, artifacts);

        assertHas(
                Files.readString(artifacts.resolve("check.sarif")),
                "no-assertion",
                "src/test/java/com/example/shop/MoneyTest.java");
        assertEquals(
                1,
                new Gson()
                        .fromJson(Files.readString(artifacts.resolve("check.json")), JsonObject.class)
                        .getAsJsonArray("tests")
                        .size());
        assertLacks(at(workflow, "jobs", "check").toString(), "permissions", "github.token", "secrets.");
        assertLacks(at(workflow, "jobs", "annotate").toString(), "mvn");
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

        aggregate.shell(gitlabScript(pipeline, "aggregate")).succeed();
        Step publish = () -> {
            Project job = checkout();
            for (JsonElement path : list(pipeline, "mocklesstester-aggregate", "artifacts", "paths")) {
                job.write(path.getAsString(), Files.readString(aggregate.path(path.getAsString())));
            }
            withRemote(job, "https://oauth2:" + TOKEN + "@gitlab.invalid/shop.git")
                    .with("CI_COMMIT_REF_NAME", "main")
                    .with("CI_SERVER_HOST", "gitlab.invalid")
                    .with("CI_PROJECT_PATH", "shop")
                    .with("MOCKLESS_PUSH_TOKEN", TOKEN)
                    .shell(gitlabScript(pipeline, "publish"))
                    .succeed();
        };
        publish.run();

        assertTheBranchAddsTheTests();
        assertAReviewersCommitIsKept(publish);
        Build unscoped = checkout().with("MOCKLESS_PUSH_TOKEN", TOKEN).shell(gitlabScript(pipeline, "shard"));
        assertHas(unscoped.fail().output(), "Set its environment scope");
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
            Path checkout = temp.resolve("pod " + index);
            List<JsonObject> shard = containers(manifests.get(1));
            start(shard.get(0), checkout, index).succeed();
            assertEquals(
                    "",
                    Project.empty(checkout)
                            .shell("grep -rl " + TOKEN + " . || true")
                            .succeed()
                            .output());
            pods.add(start(shard.get(1), checkout, index));
        }
        pods.forEach(Build::succeed);

        List<JsonObject> last = containers(manifests.get(2));
        start(last.get(0), temp.resolve("last pod"), 0).succeed();
        start(last.get(1), temp.resolve("last pod"), 0).succeed();
        Step publish =
                () -> start(last.get(2), temp.resolve("job " + ++jobs), 0).succeed();
        publish.run();

        assertTheBranchAddsTheTests();
        assertTrue(Files.exists(temp.resolve("volume/index.html")));
        assertAReviewersCommitIsKept(publish);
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
        githubJob(workflow, "publish", 0, cache, temp.resolve(night));
        return output.toString();
    }

    private String githubJob(JsonObject workflow, String name, int shard, Path cache, Path artifacts)
            throws IOException {
        Path runnerTemp = Files.createTempDirectory(temp, "runner");
        Project job = with(checkout(), workflow.getAsJsonObject("env"))
                .with("RUNNER_TEMP", runnerTemp.toString())
                .with("GITHUB_REF_NAME", "main")
                .with("GITHUB_BASE_REF", "main")
                .with("GITHUB_REPOSITORY", "acme/shop")
                .with("GITHUB_OUTPUT", runnerTemp.resolve("output").toString())
                .with("GITHUB_STEP_SUMMARY", runnerTemp.resolve("step.md").toString())
                .with("PATH", temp.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
        int total = shard == 0
                ? 0
                : list(workflow, "jobs", "shard", "strategy", "matrix", "shard").size();
        StringBuilder output = new StringBuilder();
        for (JsonElement written : list(workflow, "jobs", name, "steps")) {
            String json = written.toString()
                    .replace("${{ matrix.shard }}", "" + shard)
                    .replace("${{ strategy.job-total }}", "" + total)
                    .replace("${{ github.event.number }}", "7")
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
                List.of(
                        tests + "MoneyMocklessTest.java",
                        tests + "MoneyMocklessTest.mockless",
                        tests + "ProductMocklessTest.java",
                        tests + "ProductMocklessTest.mockless"),
                diff.succeed().output().lines().collect(Collectors.toList()));
    }

    /** Even one that only amends ours. */
    private void assertAReviewersCommitIsKept(Step publish) throws IOException {
        Project reviewer = checkout();
        String tip = reviewer.shell("git checkout --quiet mocklesstester; echo Reviewed > notes; git add notes\n"
                        + "git -c user.name=R -c user.email=r@example.invalid commit --quiet --amend --no-edit\n"
                        + "git push --quiet --force; git rev-parse HEAD")
                .succeed()
                .output()
                .strip();

        publish.run();
        publish.run();

        String branches =
                reviewer.shell("git ls-remote --heads origin").succeed().output();
        assertHas(branches, tip + "\trefs/heads/mocklesstester\n", "refs/heads/mocklesstester-2");
        assertLacks(branches, "mocklesstester-3");
    }

    private Project job() throws IOException {
        return Project.empty(temp.resolve("job " + ++jobs)).with("REPOSITORY", origin.toString());
    }

    private Project checkout() throws IOException {
        Project job = job();
        job.shell("git clone --quiet \"$REPOSITORY\" .").succeed();
        return job;
    }

    /** It gets the secret only if its manifest says so. */
    private Build start(JsonObject container, Path checkout, int index) throws IOException {
        Project pod = Project.empty(checkout).with("JOB_COMPLETION_INDEX", "" + index);
        for (JsonElement variable : container.has("env") ? list(container, "env") : new JsonArray()) {
            pod.with(at(variable, "name").getAsString(), at(variable, "value").getAsString());
        }
        if (container.has("envFrom")) {
            assertLacks(script(container), "mvn");
            String address = "https://git:" + TOKEN + "@git.invalid/shop.git";
            withRemote(pod, address).with("REPOSITORY", address);
        }
        return pod.with("VOLUME", temp.resolve("volume").toString()).shell(script(container));
    }

    /** Has git take the local repository for that address. */
    private Project withRemote(Project job, String address) {
        return job.with("GIT_CONFIG_COUNT", "1")
                .with("GIT_CONFIG_KEY_0", "url." + origin + ".insteadOf")
                .with("GIT_CONFIG_VALUE_0", address);
    }

    private static Project with(Project job, JsonObject variables) {
        variables.asMap().forEach((name, value) -> job.with(name, value.getAsString()));
        return job;
    }

    private static String gitlabScript(JsonObject pipeline, String job) {
        JsonArray commands = new JsonArray();
        if (pipeline.getAsJsonObject("mocklesstester-" + job).has("extends")) {
            commands.addAll(list(pipeline, ".mocklesstester", "before_script"));
        }
        commands.addAll(list(pipeline, "mocklesstester-" + job, "script"));
        return commands.asList().stream().map(JsonElement::getAsString).collect(Collectors.joining("\n"));
    }

    private static String script(JsonObject container) {
        return list(container, "args").get(0).getAsString();
    }

    /** In the order in which they run. */
    private static List<JsonObject> containers(JsonObject cronJob) {
        JsonElement pod = at(cronJob, "spec", "jobTemplate", "spec", "template", "spec");
        return Stream.of("initContainers", "containers")
                .flatMap(kind -> list(pod, kind).asList().stream())
                .map(JsonElement::getAsJsonObject)
                .collect(Collectors.toList());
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

    private interface Step {
        void run() throws IOException;
    }
}
