package dev.mocklesstester.gradle;

import java.io.File;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.gradle.api.Project;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;

/**
 * The projects in which this build runs a task, each with some folders of its own. Every project enters itself, since
 * an isolated one may not look at another. The list is whole only when the task graph is, so it is read in providers.
 */
final class Participants {
    private final Project project;
    private final Map<String, List<File>> foldersByProject;

    private Participants(Project project, Map<String, List<File>> foldersByProject) {
        this.project = project;
        this.foldersByProject = foldersByProject;
    }

    @SuppressWarnings("unchecked")
    static Participants join(Project project, String task, Collection<File> folders) {
        Provider<?> service = project.getGradle()
                .getSharedServices()
                .registerIfAbsent("mocklessParticipants", Lists.class, spec -> {});
        Map<String, List<File>> list = ((Supplier<Map<String, Map<String, List<File>>>>) service.get())
                .get()
                .computeIfAbsent(task, name -> new ConcurrentSkipListMap<>());
        list.put(project.getPath(), List.copyOf(folders));
        return new Participants(project, list);
    }

    Provider<Integer> count() {
        return project.provider(foldersByProject::size);
    }

    Provider<List<String>> paths() {
        return project.provider(() -> List.copyOf(foldersByProject.keySet()));
    }

    Provider<List<File>> allFolders() {
        return foldersOfAllBut(null);
    }

    Provider<List<File>> foldersOfOthers() {
        return foldersOfAllBut(project.getPath());
    }

    private Provider<List<File>> foldersOfAllBut(String path) {
        return project.provider(() -> foldersByProject.entrySet().stream()
                .filter(entry -> !entry.getKey().equals(path))
                .flatMap(entry -> entry.getValue().stream())
                .collect(Collectors.toList()));
    }

    /** Holds one list of projects for each task name, in JDK types, as projects may use different class loaders. */
    public abstract static class Lists
            implements BuildService<BuildServiceParameters.None>, Supplier<Map<String, Map<String, List<File>>>> {
        private final Map<String, Map<String, List<File>>> byTask = new ConcurrentHashMap<>();

        @Override
        public Map<String, Map<String, List<File>>> get() {
            return byTask;
        }
    }
}
