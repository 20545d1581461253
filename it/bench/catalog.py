"""The benchmark's libraries and classes, and the figures that others have published for them."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from errors import BenchError


@dataclass(frozen=True)
class Library:
    name: str
    release: str
    encoding: str
    dependencies: tuple[str, ...]


@dataclass(frozen=True)
class Target:
    project: str
    name: str
    quick: bool

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]


@dataclass(frozen=True)
class Figures:
    """In percent; None where there was nothing to measure."""

    line: float | None
    branch: float | None
    mutation: float | None


def libraries() -> dict[str, Library]:
    return {
        row["project"]: Library(row["project"], row["release"], row["encoding"], tuple(row["dependencies"].split()))
        for row in _rows("subjects.tsv")
    }


def select(quick: bool, projects: Sequence[str], classes: Sequence[str]) -> list[Target]:
    """The classes that pass every filter given. A class may go by its simple name."""
    targets = [Target(row["project"], row["class"], row["quick"] == "yes") for row in _rows("classes.tsv")]
    _require_known(projects, list(libraries()))
    _require_known(classes, [name for target in targets for name in (target.name, target.simple_name)])
    chosen = [
        target
        for target in targets
        if (target.quick or not quick)
        and (target.project in projects or not projects)
        and (target.name in classes or target.simple_name in classes or not classes)
    ]
    if not chosen:
        raise BenchError("No class passes all of the filters. Drop one of --quick, --projects and --classes.")
    return chosen


def paper() -> dict[str, tuple[Figures, int]]:
    """By library, over all of its classes, with DepLC."""
    return {row["project"]: (_figures(row), int(row["deplc"])) for row in _rows("paper.tsv")}


def evosuite() -> dict[str, Figures]:
    """By class, for the quick set."""
    return {row["class"]: _figures(row) for row in _rows("evosuite.tsv")}


def _require_known(names: Sequence[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            near = get_close_matches(name, known)
            hint = f"Did you mean {' or '.join(near)}?" if near else "See classes.tsv."
            raise BenchError(f"The benchmark has no {name}. {hint}")


def _figures(row: dict[str, str]) -> Figures:
    return Figures(float(row["line"]), float(row["branch"]), float(row["mutation"]))


def _rows(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", restval=""))
