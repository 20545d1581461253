"""What a named run has found so far. Each result is saved as it comes, so a run can resume."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from catalog import Figures, Target
from errors import BenchError


@dataclass
class ClassResult:
    project: str
    name: str
    test_class: str | None = None
    written: int = 0
    skipped: str | None = None
    statements: int = 0
    search_seconds: float = 0.0
    seconds: float = 0.0
    reported_mutants: list[int] | None = None
    # The rest comes from scoring the files. Each pair is what was covered or detected, and the total.
    tests: int = 0
    test_lines: int = 0
    lines: list[int] | None = None
    branches: list[int] | None = None
    mutants: list[int] | None = None
    problems: list[str] = field(default_factory=list)

    def figures(self) -> Figures:
        mutation = 0.0 if self.mutants is not None and not self.test_class else _percent(self.mutants)
        return Figures(_percent(self.lines), _percent(self.branches), mutation)

    def overstatement(self) -> float | None:
        """By how many points the plugin's own mutation score is above PIT's."""
        reported, measured = _percent(self.reported_mutants), _percent(self.mutants)
        return None if reported is None or measured is None else reported - measured


@dataclass
class LibraryResult:
    """Holds only for these classes together."""

    classes: list[str]
    deplc: int | None = None
    green: bool | None = None
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Settings:
    """All that decides which tests are generated."""

    options: dict[str, str]
    own_tests: bool


class Run:
    def __init__(self, scratch: Path, name: str) -> None:
        self.scratch = scratch
        self.name = name
        self.folder = scratch / "runs" / name

    def begin(self, settings: Settings) -> None:
        saved = _load(self.folder / "settings.json")
        if saved is not None and Settings(**saved) != settings:
            raise BenchError(
                f"The run {self.name} began with other settings: {saved}. Repeat those, or choose another --name."
            )
        _save(self.folder / "settings.json", asdict(settings))

    def tests(self, project: str) -> Path:
        """The source root of the tests that were written."""
        return self.folder / "tests" / project

    def scoring(self, name: str) -> Path:
        return self.folder / "scoring" / name

    def result(self, target: Target) -> ClassResult | None:
        saved = _load(self.folder / "results" / f"{target.name}.json")
        return None if saved is None else ClassResult(**saved)

    def scored(self, targets: list[Target]) -> list[ClassResult]:
        return [result for result in map(self.result, targets) if result and result.lines is not None]

    def save(self, result: ClassResult) -> None:
        _save(self.folder / "results" / f"{result.name}.json", asdict(result))

    def library(self, project: str, results: list[ClassResult]) -> LibraryResult:
        classes = [result.name for result in results]
        saved = _load(self.folder / "libraries" / f"{project}.json")
        return LibraryResult(**saved) if saved and saved["classes"] == classes else LibraryResult(classes)

    def save_library(self, project: str, result: LibraryResult) -> None:
        _save(self.folder / "libraries" / f"{project}.json", asdict(result))


def by_project(results: list[ClassResult]) -> dict[str, list[ClassResult]]:
    groups: dict[str, list[ClassResult]] = {}
    for result in results:
        groups.setdefault(result.project, []).append(result)
    return groups


def _percent(counter: list[int] | None) -> float | None:
    return 100 * counter[0] / counter[1] if counter and counter[1] else None


def _load(path: Path) -> dict[str, Any] | None:
    return dict(json.loads(path.read_text())) if path.exists() else None


def _save(path: Path, content: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    unfinished.write_text(json.dumps(content, indent=1) + "\n")
    unfinished.replace(path)
