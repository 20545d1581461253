"""Checks that a plain `mvn test` runs every test written and passes, three times, in random order."""

import shutil
from collections import Counter

import maven
import process
from results import ClassResult, Run
from scoring import passed_tests
from subjects import Subject

_ROUNDS = 3
_SECONDS = 1800
_RANDOM_ORDER = [
    "-Dsurefire.runOrder=random",
    "-Djunit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$Random",
]


def problems(run: Run, subject: Subject, results: list[ClassResult]) -> list[str]:
    written = Counter({result.test_class: result.written for result in results if result.test_class})
    if not written:
        return []
    name = subject.library.name
    project = run.folder / "green" / name
    subject.copy_to(project)
    shutil.copytree(run.tests(name), project / "src" / "test" / "java", dirs_exist_ok=True)
    repository, reports = project / ".repository", project / "target" / "surefire-reports"
    command = [*maven.MVN, "--offline", f"-Dmaven.repo.local={repository}", "-Dmaven.main.skip", *_RANDOM_ORDER, "test"]
    if subject.own_tests:
        # Some of a release's own tests need files that were never published.
        command.append(f"-Dtest={','.join(written)}")

    for seed in range(1, _ROUNDS + 1):
        shutil.rmtree(reports, ignore_errors=True)
        log = run.folder / "logs" / f"{name}-green-{seed}.log"
        seeds = [f"-Dsurefire.runOrder.random.seed={seed}", f"-Djunit.jupiter.execution.order.random.seed={seed}"]
        confined = process.confined([*command, *seeds], project, (maven.local_repository(run.scratch), repository))
        if process.run(confined, project, log, _SECONDS) != 0:
            return [f"`mvn test` failed in round {seed}: {log}"]
        if missing := written - Counter(passed_tests(reports)):
            return [f"`mvn test` did not run {missing.total()} tests of {', '.join(missing)}: {log}"]
    shutil.rmtree(project)
    return []
