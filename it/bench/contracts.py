"""Runs the contracts goal on whole libraries, and lists the findings for someone to read."""

import json
import shutil
from pathlib import Path

import catalog
import generation
import maven
import process
import subjects
from errors import BenchError
from results import Run

_LIBRARIES = ["Collections", "Lang", "Time", "Gson"]
_DEFAULTS = {"maxMinutes": "0", "secondsPerClass": "5", "workers": "2"}


def measure(run: Run, projects: list[str], options: dict[str, str]) -> str:
    """A library whose findings are saved under this name is not run again."""
    libraries = [catalog.libraries()[name] for name in projects or _LIBRARIES]
    rows = ["| Library | Classes | Clauses tried, of those that apply | Documented deviations | Findings |"]
    rows.append("|---|---|---|---|---|")
    listing = []
    for name, subject in subjects.prepare(libraries, False, run.scratch).items():
        saved = run.folder / "findings" / name
        if not saved.exists():
            _check(run, subject, saved, {**_DEFAULTS, **options})
        report = json.loads((saved / "findings.json").read_text(encoding="utf-8"))
        classes, findings = report["classes"], report["findings"]
        tried, clauses = (sum(entry[key] for entry in classes) for key in ("clausesTried", "clauses"))
        deviating = {deviant for entry in classes for deviant in entry["deviations"]}
        rows.append(f"| {name} | {len(classes)} | {tried} of {clauses} | {len(deviating)} | {len(findings)} |")
        listing += [f"{finding['id']}: {finding['clause']}" for finding in findings]
    return "\n".join([*listing, "", *rows, "", f"The failing tests are in {run.folder / 'findings'}."])


def _check(run: Run, subject: subjects.Subject, saved: Path, options: dict[str, str]) -> None:
    name = subject.library.name
    print(f"{name}: checking contracts", flush=True)
    generation.fetch_plugin(run.scratch)
    project, log = run.folder / "projects" / name, run.folder / "logs" / f"{name}-contracts.log"
    subject.copy_to(project)
    command = [*maven.MVN, "--offline", "-Dmaven.main.skip", generation.goal("contracts")]
    command += [f"-Dmockless.{option}={value}" for option, value in options.items()]
    if process.run(process.offline(command), project, log) != 0:
        raise BenchError(f"The contracts goal failed for {name}. See {log}; the same command resumes.")
    saved.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(project / "target" / "mocklesstester" / "findings", saved)
