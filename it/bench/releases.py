"""Runs the diff goal on pairs of neighbouring releases, and says which fixes of their release notes it has found.

`fixes.tsv` has the fixes in each library's `changes.xml` that have an issue key, and change behaviour in that release.
"""

import csv
import json
import re
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import generation
import maven
import process
import subjects
from catalog import Library
from errors import BenchError
from results import Run, Settings

_DEFAULTS = {"maxMinutes": "0", "seed": "1", "workers": "2"}
_DEFAULT_EXECUTIONS = "5000"


@dataclass(frozen=True)
class Fix:
    issue: str
    classes: tuple[str, ...]
    methods: tuple[str, ...]
    shows: str
    """A pattern that an example must match, since one method may have several fixes and other changes."""
    text: str


@dataclass(frozen=True)
class Pair:
    library: Library
    older: str
    fixes: tuple[Fix, ...]

    @property
    def title(self) -> str:
        _, artifact, version = self.library.release.split(":")
        return f"{artifact} {self.older} to {version}"


def measure(run: Run, projects: list[str], options: dict[str, str], only_fixed_classes: bool, released: bool) -> str:
    """A pair whose result is saved under this name is not run again."""
    known = {pair.library.name.removesuffix("Newer"): pair for pair in pairs()}
    if unknown := [name for name in projects if name not in known]:
        raise BenchError(f"There is no pair of releases for {', '.join(unknown)}. Choose among {', '.join(known)}.")
    budget = {} if "secondsPerClass" in options else {"executionsPerClass": _DEFAULT_EXECUTIONS}
    options = {**_DEFAULTS, **budget, **options}
    run.begin(Settings({**options, "fixedClasses": str(only_fixed_classes), "released": str(released)}, False))
    rows = ["| Releases | Fixes found | Differences | New crashes | Changes reached | Seconds |", "|---" * 6 + "|"]
    listing = []
    for pair in [known[name] for name in projects or known]:
        saved = run.folder / "results" / pair.library.name
        if not saved.exists():
            classes = {"classes": ",".join(sorted({name for fix in pair.fixes for name in fix.classes}))}
            _compare(run, pair, saved, {**options, **(classes if only_fixed_classes else {})}, released)
        result = json.loads((saved / "result.json").read_text(encoding="utf-8"))
        found = {fix: evidence(fix, result) for fix in pair.fixes}
        for fix, example in found.items():
            listing.append(f"{'found ' if example else 'missed'} {fix.issue}: {fix.text}")
            listing += [f"         {line}" for line in (example or "").splitlines()]
        differences, changes = result["differences"], result["changes"]
        crashes = sum(difference["kind"] == "new-crash" for difference in differences)
        reached = sum(change["status"] in ("differs", "no-difference-seen") for change in changes)
        rows.append(
            f"| {pair.title} | {sum(map(bool, found.values()))} of {len(found)} | {len(differences)} | {crashes}"
            f" | {reached} of {len(changes)} | {(saved / 'seconds').read_text()} |"
        )
    return "\n".join([*listing, "", *rows, "", f"The reports are in {run.folder / 'results'}."])


def evidence(fix: Fix, result: dict[str, Any]) -> str | None:
    """The first example that shows the fix, and is in one of its methods or is caused by a line there."""
    for difference in result["differences"]:
        places = [difference, *(result["changes"][position] for position in difference["changes"])]
        example = "{example}\n{expression}\nwas: {was}\nnow: {now}".format_map(difference).strip()
        if any(_is_in(fix, place) for place in places) and re.search(fix.shows, example):
            return example
    return None


def pairs() -> list[Pair]:
    found = []
    for row in _rows("releases.tsv"):
        library = Library(row["project"] + "Newer", row["release"], row["encoding"], tuple(row["dependencies"].split()))
        fixes = [
            Fix(fix["issue"], tuple(fix["classes"].split()), tuple(fix["methods"].split()), fix["shows"], fix["fix"])
            for fix in _rows("fixes.tsv")
            if fix["project"] == row["project"]
        ]
        found.append(Pair(library, row["older"], tuple(fixes)))
    return found


def _is_in(fix: Fix, place: dict[str, Any]) -> bool:
    names = place["class"].rpartition(".")[2].split("$")
    return any(name in fix.classes for name in names) and place["method"] in fix.methods


def _compare(run: Run, pair: Pair, saved: Path, options: dict[str, str], released: bool) -> None:
    name = pair.library.name
    subject = subjects.prepare([pair.library], False, run.scratch)[name]
    (older,) = maven.fetch([f"{pair.library.release.rpartition(':')[0]}:{pair.older}"], run.scratch)
    generation.fetch_plugin(run.scratch)
    print(f"Comparing {pair.title}", flush=True)
    project, log = run.folder / "projects" / name, run.folder / "logs" / f"{name}-diff.log"
    subject.copy_to(project)
    if released:
        (newer,) = maven.fetch([pair.library.release], run.scratch)
        shutil.rmtree(project / "target" / "classes")
        shutil.unpack_archive(newer, project / "target" / "classes", "zip")
    command = [*maven.MVN, "--offline", "-Dmaven.main.skip", generation.goal("diff"), f"-Dmockless.against={older}"]
    command += [f"-Dmockless.{option}={value}" for option, value in options.items()]
    start = time.monotonic()
    if process.run(process.offline(command), project, log) != 0:
        raise BenchError(f"The diff goal failed for {pair.title}. See {log}; the same command resumes.")
    results = project / "target" / "mocklesstester" / "diff"
    (results / "seconds").write_text(f"{time.monotonic() - start:.0f}")
    saved.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(results, saved)


def _rows(name: str) -> list[dict[str, str]]:
    """The patterns hold quotes, so no field is quoted."""
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", restval="", quoting=csv.QUOTE_NONE))
