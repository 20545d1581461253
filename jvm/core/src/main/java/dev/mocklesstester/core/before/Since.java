package dev.mocklesstester.core.before;

import dev.mocklesstester.core.BuildTool;
import dev.mocklesstester.core.engine.Before;
import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.io.Json;
import dev.mocklesstester.core.job.Job;
import dev.mocklesstester.core.project.ProjectModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The old side that {@code since} names. It is saved, since Gradle builds it in one task and compares in another. */
public final class Since {
    private String label;
    /** The module as it was, or null if there was none. */
    private MainClasspath module;

    private List<FilledResource> resources;

    /** Builds the old revision if that has not been done yet, and notes this module's part of it. */
    public static void build(Job job, OldBuild build) {
        Revision revision = Revision.of(job);
        // Gradle's old build is told where to write. Maven's would overwrite the classes as they are now.
        if (job.tool() == BuildTool.MAVEN && !job.project().classDirs.get(0).startsWith(revision.top)) {
            throw BuiltRevision.writesOutside(job.project().name);
        }
        BuiltRevision built = BuiltRevision.of(job, revision, build);
        Predicate<MainClasspath> hasName = it -> it.name.equals(job.project().name);
        Predicate<MainClasspath> hasFolder = it -> it.baseDir.equals(job.project().baseDir);
        Since since = new Since();
        since.label = revision.label;
        since.resources = built.resources;
        since.module = Stream.of(hasName.and(hasFolder), hasName, hasFolder)
                .flatMap(matches -> built.modules.stream().filter(matches))
                .filter(it -> !it.outputs.isEmpty())
                .findFirst()
                .orElse(null);
        Json.write(file(job), since);
    }

    /** Gives nothing if the module did not exist then. Call {@link #build} first, and {@link #clear} afterwards. */
    public static Optional<Before> find(Job job, TestClasspath now) {
        Since since = Json.read(file(job), Since.class);
        if (since.module == null) {
            return Optional.empty();
        }
        List<Path> classpath = now.withRevision(since.module);
        Path lent = job.work().oldSide().resolve("resources");
        since.lendResources(job.project(), lent);
        if (Files.exists(lent)) {
            classpath.add(0, lent);
        }
        return Optional.of(new Before(since.label, classpath));
    }

    /** Deletes the resources that the old side was lent, since they may hold secrets. */
    public static void clear(Job job) {
        Disk.delete(job.work().oldSide());
    }

    private void lendResources(ProjectModel project, Path folder) {
        List<String> wanted = resources.stream()
                .filter(FilledResource::isToBeReplaced)
                .map(resource -> resource.name)
                .collect(Collectors.toCollection(ArrayList::new));
        for (Path entry : project.testRuntimeClasspath) {
            if (wanted.isEmpty()) {
                return;
            }
            try {
                Entries.open(entry, root -> wanted.removeIf(name -> lend(project, root.resolve(name), name, folder)));
            } catch (IOException notAJar) {
                // The engine reports an entry that it cannot read.
            }
        }
    }

    private static boolean lend(ProjectModel project, Path present, String name, Path folder) {
        if (!Files.isRegularFile(present)) {
            return false;
        }
        Disk.copy(present, folder.resolve(name));
        if (project.withheldResources.containsValue(name)) {
            project.withheldResources.put(folder.resolve(name).toString(), name);
        }
        return true;
    }

    private static Path file(Job job) {
        return job.work().oldSide().resolve("module.json");
    }
}
