package dev.mocklesstester.gradle;

import org.gradle.api.Project;

final class ContractsTask {
    private ContractsTask() {}

    static void register(Project project, MocklessExtension extension) {}
}
