"""One run: fetch everything, then generate and score a library at a time, skipping what is already saved."""

import threading
from dataclasses import dataclass

import catalog
import generation
import green
import process
import subjects
import tables
from catalog import Target
from results import ClassResult, Run, Settings
from scoring import Scorer, Tools

_SHARED_FOLDERS = threading.Lock()


@dataclass(frozen=True)
class Extras:
    """What to measure beside coverage. Any of it can be added to a finished run."""

    pit: bool = False
    green: bool = False
    deplc: bool = True


def execute(run: Run, targets: list[Target], settings: Settings, extras: Extras) -> None:
    run.begin(settings)
    _check_confinement(run)
    libraries = [library for name, library in catalog.libraries().items() if any(t.project == name for t in targets)]
    with _SHARED_FOLDERS:
        prepared = subjects.prepare(libraries, settings.own_tests, run.scratch)
        tools = Tools.fetch(run.scratch, extras.pit)
        if not all(map(run.result, targets)):
            generation.fetch_plugin(run.scratch)
        if extras.green:
            generation.fetch_surefire(run.scratch)

    for project, subject in prepared.items():
        chosen = [target for target in targets if target.project == project]
        if pending := [target for target in chosen if not run.result(target)]:
            print(f"{project}: generating for {', '.join(target.simple_name for target in pending)}", flush=True)
            generation.generate(run, subject, pending, settings)
        results = [result for result in map(run.result, chosen) if result]
        scorer = Scorer(run, subject, tools)
        _score_classes(scorer, results, extras)
        _score_library(scorer, results, extras)


def _check_confinement(run: Run) -> None:
    """Before any time is spent, and so that a failure to confine is never taken for a failing test."""
    folder = run.scoring("probe")
    folder.mkdir(parents=True, exist_ok=True)
    java = process.confined([process.jdk_tool("java"), "-version"], folder)
    purpose = "run Java in new namespaces as `nobody`, who must be able to read the JDK and the scratch folder"
    process.require(java, folder, folder / "java.log", purpose)


def _score_classes(scorer: Scorer, results: list[ClassResult], extras: Extras) -> None:
    pending = [result for result in results if result.lines is None or (extras.pit and result.mutants is None)]
    if pending:
        scorer.compile(pending)
    for result in pending:
        if result.lines is None:
            scorer.cover(result)
            scorer.run.save(result)
        if extras.pit:
            scorer.mutate(result)
            scorer.run.save(result)
        print(f"  {result.name}: {tables.show(result.figures())}, {result.tests} tests", flush=True)


def _score_library(scorer: Scorer, results: list[ClassResult], extras: Extras) -> None:
    run, project = scorer.run, scorer.subject.library.name
    library = run.library(project, results)
    if extras.deplc and library.deplc is None:
        library.deplc = scorer.deplc(results)
    if extras.green and not library.green:
        library.problems = green.problems(run, scorer.subject, results)
        library.green = not library.problems
    run.save_library(project, library)
