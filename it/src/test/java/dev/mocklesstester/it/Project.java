package dev.mocklesstester.it;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A copy of a sample project, on which a test runs real builds as a user would. */
final class Project {
    private static final Path SAMPLES = Path.of("projects");
    private static final Set<String> OUTPUT_FOLDERS = Set.of("target", "build", ".gradle", ".mocklesstester");
    private static final String VERSION = System.getProperty("plugin.version");
    private static final String PLUGIN = "dev.mocklesstester:mocklesstester-maven-plugin:" + VERSION;
    private static final String REPOSITORY = "-Dmaven.repo.local=" + System.getProperty("local.repository");

    private final Path dir;
    private final Map<String, String> variables = new TreeMap<>();
    private Path jdk = Path.of(System.getProperty("java.home"));

    private List<String> wrapper = List.of();
    private String gradle = "gradle";

    private Project(Path dir) {
        this.dir = dir;
    }

    /** The copy's path holds a space, as many users' do. */
    static Project copy(String sample, Path temp) throws IOException {
        return copy(sample, temp, "sample ");
    }

    static Project copy(String sample, Path temp, String folderPrefix) throws IOException {
        Path samples = Files.createTempDirectory(temp, folderPrefix);
        Files.copy(SAMPLES.resolve("sample.gradle"), samples.resolve("sample.gradle"));
        Files.copy(SAMPLES.resolve("pom.xml"), samples.resolve("pom.xml"));
        return copy(SAMPLES.resolve(sample), samples.resolve(sample));
    }

    static Project empty(Path folder) throws IOException {
        return new Project(Files.createDirectories(folder));
    }

    static Project copy(Path from, Path to) throws IOException {
        for (Path file : filesBelow(from)) {
            if (!OUTPUT_FOLDERS.contains(file.getName(0).toString())) {
                Files.createDirectories(to.resolve(file).getParent());
                Files.copy(from.resolve(file), to.resolve(file));
            }
        }
        return new Project(to);
    }

    Project on(Path otherJdk) {
        jdk = otherJdk;
        return this;
    }

    Project withGradle(Path executable) {
        gradle = executable.toString();
        return this;
    }

    /** Runs the builds that follow in a mount namespace of their own, with an empty file system over a folder. */
    Project withEmptyMount(Path folder, String options) {
        String script = "mount -t tmpfs -o " + options + " none \"$0\" && exec \"$@\"";
        wrapper = List.of("unshare", "--map-root-user", "--mount", "sh", "-c", script, folder.toString());
        return this;
    }

    /** Hides a folder from the builds that follow, but for the local repository, which {@code ./check} keeps in it. */
    Project withHidden(Path folder) {
        String script = "kept=$(mktemp -d) && mount --bind \"$1\" \"$kept\" && mount -t tmpfs none \"$0\""
                + " && mkdir -p \"$1\" && mount --bind \"$kept\" \"$1\" && umount \"$kept\" && rmdir \"$kept\""
                + " && shift && exec \"$@\"";
        String repository = System.getProperty("local.repository");
        wrapper = List.of("unshare", "--map-root-user", "--mount", "sh", "-c", script, folder.toString(), repository);
        return this;
    }

    /** Runs the builds that follow in a process group of their own, as a terminal does. */
    Project inOwnGroup() {
        wrapper = List.of("setsid", "env", "--default-signal=INT");
        return this;
    }

    /** Sets an environment variable for the builds that follow. */
    Project with(String variable, String value) {
        variables.put(variable, value);
        return this;
    }

    /** Each option is {@code NAME=VALUE}, or an argument for Maven if it starts with a dash. */
    Build generate(String... options) throws IOException {
        return start("generate", options).succeed();
    }

    Build start(String goal, String... options) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(PLUGIN + ":" + goal));
        Stream.of(options)
                .map(it -> it.startsWith("-") ? it : "-Dmockless." + it)
                .forEach(arguments::add);
        return maven(arguments);
    }

    /** The user's plain {@code mvn test}, in random order, with these arguments for the test JVM. */
    Build test(String... jvmArguments) throws IOException {
        return maven(List.of(
                        "test",
                        "-Dsurefire.runOrder=random",
                        "-Djunit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$Random",
                        "-DargLine=" + String.join(" ", jvmArguments)))
                .succeed();
    }

    Build gradle(String... arguments) throws IOException {
        return run(List.of(gradle, "--no-daemon", "--console=plain", REPOSITORY), List.of(arguments))
                .succeed();
    }

    /** In a daemon that other tests share, and that ends by itself soon after them. */
    Build warmGradle(List<String> arguments) throws IOException {
        List<String> daemon =
                List.of("-Dorg.gradle.daemon.idletimeout=120000", "-Dorg.gradle.jvmargs=-XX:TieredStopAtLevel=1");
        List<String> tool =
                new ArrayList<>(List.of(gradle, "--console=plain", "-Dplugin.version=" + VERSION, REPOSITORY));
        tool.addAll(daemon);
        return run(tool, arguments);
    }

    Report report() throws IOException {
        return new Report(path("target/mocklesstester"));
    }

    Path path(String relative) {
        return dir.resolve(relative);
    }

    void write(String relative, String text) throws IOException {
        Files.createDirectories(path(relative).getParent());
        Files.writeString(path(relative), text);
    }

    void replace(String relative, String old, String text) throws IOException {
        String content = Files.readString(path(relative));
        Text.assertHas(content, old);
        write(relative, content.replace(old, text));
    }

    /** The text of every file below a folder, by its path from there. */
    SortedMap<String, String> contents(String folder) {
        return contents(path(folder));
    }

    static SortedMap<String, String> contents(Path folder) {
        SortedMap<String, String> contents = new TreeMap<>();
        try {
            for (Path file : filesBelow(folder)) {
                contents.put(file.toString(), Files.readString(folder.resolve(file)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return contents;
    }

    Build maven(List<String> arguments) throws IOException {
        String mvn = Path.of(System.getProperty("maven.home"), "bin", "mvn").toString();
        return run(List.of(mvn, "--batch-mode", "--no-transfer-progress", REPOSITORY), arguments);
    }

    /** A script as CI would run it, with the same Maven and repository as the other builds. */
    Build shell(String script) throws IOException {
        String maven = Path.of(System.getProperty("maven.home"), "bin") + File.pathSeparator;
        return run(
                List.of("bash", "-c", "PATH=$1$PATH MAVEN_OPTS=\"$MAVEN_OPTS $2\" exec bash -euc \"$0\""),
                List.of(script, maven, REPOSITORY));
    }

    private Build run(List<String> tool, List<String> arguments) throws IOException {
        ProcessBuilder process = new ProcessBuilder(new ArrayList<>(wrapper)).directory(dir.toFile());
        process.command().addAll(tool);
        process.command().addAll(arguments);
        Map<String, String> environment = process.environment();
        environment.putAll(variables);
        environment.put("JAVA_HOME", jdk.toString());
        environment.merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (theirs, ours) -> theirs + " " + ours);
        return new Build(process, Files.createTempFile(dir.getParent(), "build", ".log"));
    }

    private static List<Path> filesBelow(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).map(folder::relativize).collect(Collectors.toList());
        }
    }
}
