package dev.mocklesstester.core.before;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mocklesstester.core.MocklessException;
import dev.mocklesstester.core.engine.Before;
import dev.mocklesstester.core.io.Digest;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.job.WorkFolder;
import dev.mocklesstester.core.run.SampleBuild;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses real repositories, and a build that "compiles" by copying {@code src/main/resources} and filling in a value. */
class SinceTest {
    private static final String RESOURCES = "src/main/resources/";

    @TempDir
    Path temp;

    private Path top;
    private SampleBuild module;
    private Job job;
    private final List<Path> buildFiles = new ArrayList<>();
    private final List<Set<String>> checkouts = new ArrayList<>();
    private String settings = "";
    private String failure;

    @BeforeEach
    void commitAModuleInASubfolder() throws Exception {
        top = temp.resolve("the repository");
        module = new SampleBuild(top.resolve("apps/shop"));
        module.options.put("since", "main");
        module.write(".gitignore", "/target\n/classes\nlocal.properties\n/lib\n");
        module.write(RESOURCES + "price.txt", "490");
        git(top, "init", "--initial-branch=main");
        commit();
    }

    @Test
    void theOldSideIsWhereTheBranchesPartAndTheRepositoryIsUntouched() throws Exception {
        git(top, "checkout", "-b", "work");
        git(top, "checkout", "main");
        module.write(RESOURCES + "price.txt", "later on main");
        commit();
        git(top, "checkout", "work");
        module.write(RESOURCES + "price.txt", "staged");
        git(top, "add", ".");
        module.write(RESOURCES + "price.txt", "unstaged");
        String repository = new Digest()
                .addClasspathEntry(top.resolve(".git"), file -> true)
                .hex();

        Before before = before().orElseThrow();

        assertEquals("490", read(before, "price.txt"));
        assertEquals("main (" + git(top, "rev-parse", "--short=7", "work").strip() + ")", before.label);
        assertEquals(
                repository,
                new Digest()
                        .addClasspathEntry(top.resolve(".git"), file -> true)
                        .hex());
        assertEquals("unstaged", Disk.readText(module.root.resolve(RESOURCES + "price.txt")));
    }

    @Test
    void exportAttributesChangeNothing() throws Exception {
        module.write(".gitattributes", "price.txt export-ignore\nid.txt export-subst\n");
        module.write(RESOURCES + "id.txt", "$Format:%H$");
        commit();

        Before before = before().orElseThrow();

        assertEquals(List.of("490", "$Format:%H$"), List.of(read(before, "price.txt"), read(before, "id.txt")));
    }

    @Test
    void theOldBuildGetsIgnoredFilesOuterBuildFilesAndSubmodulesButNoUntrackedFile() throws Exception {
        Path library = top.resolve("library");
        Disk.writeText(library.resolve("old.txt"), "");
        git(library, "init");
        git(library, "add", ".");
        git(library, "commit", "-m", "Start");
        commit();
        git(library, "mv", "old.txt", "new.txt");
        git(library, "commit", "-m", "Rename");
        module.write("local.properties", "password=hunter22");
        List.of("untracked.txt", "lib/driver.jar", "lib/data.csv", "target/shop.jar")
                .forEach(name -> module.write(name, ""));
        buildFiles.add(module.write("../../../parent.xml", "").normalize());

        before();

        assertEquals(
                Set.of(
                        "../parent.xml",
                        "library/old.txt",
                        "apps/shop/.gitignore",
                        "apps/shop/local.properties",
                        "apps/shop/lib/driver.jar",
                        "apps/shop/" + RESOURCES + "price.txt"),
                checkouts.get(0));
        assertFalse(workFolderHolds("hunter22"));
    }

    @Test
    void aRevisionIsBuiltOnceForTheSameSettings() {
        before();
        before();
        assertEquals(1, checkouts.size());

        settings = "-Pother";
        Disk.delete(before().orElseThrow().classpath.get(0));
        assertEquals("490", read(before().orElseThrow(), "price.txt"));
        assertEquals(3, checkouts.size());
    }

    @Test
    void aFilledResourceIsNoChangeUnlessItsTemplateIsAndLeavesNoOutsideValue() throws Exception {
        module.write(RESOURCES + "same.txt", "main ${stated}");
        module.write(RESOURCES + "edited.txt", "main ${stated}");
        module.write(RESOURCES + "key.txt", "key ${outside}");
        commit();
        module.write(RESOURCES + "edited.txt", "other ${stated}");
        List.of("same.txt", "edited.txt", "key.txt").forEach(name -> module.write("classes/" + name, "as of today"));

        Before before = before().orElseThrow();

        assertEquals("as of today", read(before, "same.txt"));
        assertEquals("main main", read(before, "edited.txt"));
        assertEquals("as of today", read(before, "key.txt"));
        Since.clear(job);
        assertFalse(workFolderHolds("s3cr3t") || workFolderHolds("as of today"));
    }

    @Test
    void aModuleThatDidNotExistHasNoOldSide() {
        module = new SampleBuild(top.resolve("apps/newer"));
        module.options.put("since", "main");
        module.write(RESOURCES + "price.txt", "1");

        assertEquals(Optional.empty(), before());
    }

    @Test
    void aShallowCloneWorksAsFarBackAsItGoes() throws Exception {
        module.write(RESOURCES + "price.txt", "590");
        commit();
        git(temp, "clone", "--depth=1", top.toUri().toString(), "shallow");
        top = temp.resolve("shallow");
        module = new SampleBuild(top.resolve("apps/shop"));

        module.options.put("since", "HEAD");
        assertEquals("590", read(before().orElseThrow(), "price.txt"));
        module.options.put("since", "HEAD~1");
        String message = assertThrows(MocklessException.class, this::before).getMessage();
        assertTrue(message.contains("'HEAD~1'") && message.contains("git fetch --unshallow"), message);
    }

    @Test
    void aRevisionThatDoesNotCompileIsQuotedAndTriedAgain() {
        failure = "[INFO] Compiling\n[ERROR] Cart.java:[3,1] ';' expected\n[ERROR] -> [Help 1]\n[ERROR] Re-run Maven\n";

        String message = assertThrows(MocklessException.class, this::before).getMessage();

        assertTrue(message.contains("does not compile:\n  Cart.java:[3,1] ';' expected\nThe output"), message);
        failure = null;
        assertTrue(before().isPresent());
    }

    private Optional<Before> before() {
        job = module.job();
        Since.build(job, new CopyingBuild());
        MainClasspath main = new MainClasspath();
        main.outputs = job.project().classDirs;
        return Since.find(job, new TestClasspath(main.outputs, main, List.of()));
    }

    private static String read(Before before, String name) {
        return before.classpath.stream()
                .map(entry -> entry.resolve(name))
                .filter(Files::exists)
                .map(Disk::readText)
                .findFirst()
                .orElseThrow();
    }

    private boolean workFolderHolds(String text) {
        Path work = job.work().root();
        return Disk.filesBelow(work).stream()
                .anyMatch(file -> Disk.readText(work.resolve(file)).contains(text));
    }

    private void commit() throws Git.Failure {
        git(top, "add", ".");
        git(top, "commit", "-m", "Change");
    }

    private static String git(Path folder, String... arguments) throws Git.Failure {
        List<String> all = new ArrayList<>(List.of("-c", "user.name=A", "-c", "user.email=a@example.invalid"));
        all.addAll(List.of(arguments));
        return new Git(folder).run(all.toArray(String[]::new));
    }

    private final class CopyingBuild implements OldBuild {
        @Override
        public WorkFolder work() {
            return job.work();
        }

        @Override
        public String settings() {
            return settings;
        }

        @Override
        public Collection<Path> files() {
            return buildFiles;
        }

        @Override
        public Optional<String> run(Checkout checkout, Path listings) {
            checkouts.add(Disk.filesBelow(checkout.root()).stream()
                    .map(file -> checkout.copyOf(top)
                            .relativize(checkout.root().resolve(file))
                            .toString())
                    .filter(name -> !name.contains(".git/"))
                    .collect(Collectors.toSet()));
            MainClasspath main = new MainClasspath();
            main.name = job.project().name;
            main.baseDir = checkout.copyOf(module.root);
            main.outputs = List.of(main.baseDir.resolve("classes"));
            Path sources = main.baseDir.resolve(RESOURCES);
            for (Path file : Disk.filesBelow(sources)) {
                String text = Disk.readText(sources.resolve(file))
                        .replace("${stated}", "main")
                        .replace("${outside}", "s3cr3t");
                Disk.writeText(main.outputs.get(0).resolve(file), text);
            }
            Json.write(listings.resolve("module.json"), main);
            return Optional.ofNullable(failure);
        }
    }
}
