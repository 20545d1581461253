package dev.mocklesstester.core.run;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mocklesstester.core.engine.Tools;
import dev.mocklesstester.core.job.Skip;
import dev.mocklesstester.core.job.SkipCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;

/** A class that old and new tests have really run, with markup in every text that a report shows. */
final class ReportSample {
    static final String MARKUP = "</script><img src=x onerror=\"document.title='owned'\"><!-- {data} `a` @b [c](d) |";

    private ReportSample() {}

    /** The existing tests cover 3 of its 5 lines, and the new one 4; 2 of its 3 mutants end up killed. */
    static SampleBuild in(Path root) throws IOException, InterruptedException {
        SampleBuild build = new SampleBuild(root);
        Path source = build.write(
                "src/Sign.java",
                String.join(
                        "\r\n",
                        "interface Sign { // " + MARKUP,
                        "    static void main(String[] args) {",
                        "        int count = args.length;",
                        "        if (count > 0) {",
                        "            System.out.flush();",
                        "        }",
                        "    }",
                        "    static void never() {}",
                        "}"));
        assertEquals(
                0,
                ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", root + "/classes", source.toString()));
        build.options.put("baselineExec", record(root, "before.exec", "Sign").toString());
        build.stage("Sign").put("exec", record(root, "ours.exec", "Sign", "argument"));
        build.write(
                "target/mocklesstester/staged/SignMocklessTest.java",
                "class SignMocklessTest {\n\n    @Test\n    void works() {\n        // " + MARKUP + "\n    }\n}\n");
        build.write("target/mocklesstester/findings/SignTest.java", "// proof " + MARKUP);
        Map<String, Object> survivor =
                Map.of("class", "Sign", "method", "<init>", "line", 4, "change", "alive " + MARKUP);
        Map<String, Object> edge = Map.of("to", "<b>open", "kind", "seen", "probability", 0.5);
        build.classes
                .get(0)
                .putAll(Map.of(
                        "mutationBefore", Map.of("total", 3, "killed", 1),
                        "mutation", Map.of("total", 3, "killed", 2, "survivors", List.of(survivor)),
                        "callOrder",
                                Map.of(
                                        "edges",
                                        List.of(edge, Map.of("from", "<b>open", "to", "<b>open", "kind", "blocked"))),
                        "notes", List.of("note " + MARKUP),
                        "findings", List.of(finding("open-1", false), finding("hidden-2", true))));
        build.classes.add(Map.of(
                "class",
                "<img src=x>",
                "unmetMutants",
                0,
                "skipped",
                new Skip(SkipCode.NO_INSTANCE, "why " + MARKUP, "step " + MARKUP)));
        build.engineFields.put("notes", List.of("remark " + MARKUP));
        build.engineFields.put("llm", Map.of("name", MARKUP, "inputTokens", 1200, "outputTokens", 34, "cost", 0.25));
        return build;
    }

    static Path record(Path root, String exec, String... command) throws IOException, InterruptedException {
        Tools.unpackJacocoAgent(root.resolve("agent.jar"));
        ProcessBuilder java = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-javaagent:agent.jar=destfile=" + exec,
                "-cp",
                "classes");
        java.command().addAll(List.of(command));
        assertEquals(0, java.directory(root.toFile()).start().waitFor());
        return root.resolve(exec);
    }

    private static Map<String, Object> finding(String id, boolean suppressed) {
        Map<String, Object> finding = new HashMap<>(Map.of(
                "id", id, "class", "Sign", "contract", "Object.equals", "source", "catalogue", "method", "main"));
        finding.putAll(Map.of("clause", "rule " + MARKUP, "message", "seen " + MARKUP, "line", 3));
        finding.putAll(Map.of("test", "findings/SignTest.java", "suppressed", suppressed));
        return finding;
    }
}
