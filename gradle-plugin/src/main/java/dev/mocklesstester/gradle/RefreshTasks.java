package dev.mocklesstester.gradle;

import org.gradle.api.Project;

final class RefreshTasks {
    private RefreshTasks() {}

    static void register(Project project, MocklessExtension extension) {
        ReportTask.register(project);
    }
}
