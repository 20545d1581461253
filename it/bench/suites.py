"""Profiles the test suites of real libraries, and checks the counts against JUnit's own discovery."""

import json
import resource
import shutil
import statistics
import time
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

import maven
import process

RELEASES = [
    "commons-cli:commons-cli:1.4",
    "org.apache.commons:commons-csv:1.10.0",
    "org.apache.commons:commons-lang3:3.17.0",
]
TOLERANCE = 0.02
SECONDS_FOR_100_000_LINES = 3.0

_RUNNERS = [
    maven.JUPITER,
    "org.junit.vintage:junit-vintage-engine:5.11.4",
    "org.junit.platform:junit-platform-launcher:1.11.4",
]
# The releases take the versions of these from a parent POM.
_UNVERSIONED = ["org.junit-pioneer:junit-pioneer:1.9.1"]
_REPEATS = 3


@dataclass(frozen=True)
class Measurement:
    subject: str
    types_from: str
    lines: int
    tests: int
    discovered: int
    seconds: float
    cpu_seconds: float

    def is_miscounted(self) -> bool:
        return abs(self.tests - self.discovered) > TOLERANCE * self.discovered

    def is_slow(self) -> bool:
        return self.seconds > SECONDS_FOR_100_000_LINES * self.lines / 100_000


def main(scratch: Path) -> int:
    analyser = process.build_example("mockless-profile", "profile", scratch / "suites" / "cargo.log")
    rows = [row for release in RELEASES for row in _measure(release, analyser, scratch)]
    totals = [_total([row for row in rows if row.types_from == origin]) for origin in ("classes", "source")]
    print("| Tests of | Types from | Lines | Tests | JUnit discovers | Seconds | CPU seconds |")
    print("|---|---|---|---|---|---|---|")
    for row in rows + totals:
        counts = f"{row.lines:,} | {row.tests:,} | {row.discovered:,}"
        print(f"| {row.subject} | {row.types_from} | {counts} | {row.seconds:.2f} | {row.cpu_seconds:.2f} |")
    problems = [f"Miscounted: {row.subject}, types from {row.types_from}" for row in rows if row.is_miscounted()]
    problems += [f"Too slow with types from {total.types_from}" for total in totals if total.is_slow()]
    print("\n" + "\n".join([*problems, f"The profiles are in {scratch / 'suites'}."]))
    return 1 if problems else 0


def _total(rows: list[Measurement]) -> Measurement:
    """Only together do the suites reach 100,000 lines."""
    return Measurement(
        "All",
        rows[0].types_from,
        sum(row.lines for row in rows),
        sum(row.tests for row in rows),
        sum(row.discovered for row in rows),
        sum(row.seconds for row in rows),
        sum(row.cpu_seconds for row in rows),
    )


def _measure(release: str, analyser: Path, scratch: Path) -> list[Measurement]:
    group, artifact, version = release.split(":")
    folder = scratch / "suites" / artifact
    binary, tests, sources = maven.fetch([release, f"{release}:tests", f"{release}:test-sources"], scratch)
    shutil.rmtree(folder, ignore_errors=True)
    with ZipFile(binary) as jar:
        jar.extractall(folder / "classes")
        needed = maven.test_dependencies(jar.read(f"META-INF/maven/{group}/{artifact}/pom.xml"))
    with ZipFile(tests) as jar:
        jar.extractall(folder / "test-classes")
    others = [name for name in needed if not name.startswith(("org.junit.jupiter:", "junit:"))]
    maven.write_pom(folder, "UTF-8", [], [*_RUNNERS, *_UNVERSIONED, *others])
    classpath = [folder / "classes", folder / "test-classes", *maven.resolve(folder, scratch / "lib")]
    discovered = _discover(folder, classpath)

    rows = []
    for types_from, compiled in (("classes", [process.java_home(), *classpath]), ("source", [])):
        output = folder / f"profile-from-{types_from}.json"
        runs = [_timed([analyser, output, sources, *compiled], output.with_suffix(".txt")) for _ in range(_REPEATS)]
        seconds, cpu_seconds = (statistics.median(times) for times in zip(*runs, strict=True))
        profile = json.loads(output.read_text())
        lines, counted = profile["lines"], profile["summary"]["existing"]["tests"]
        rows.append(Measurement(f"{artifact} {version}", types_from, lines, counted, discovered, seconds, cpu_seconds))
    return rows


def _discover(folder: Path, classpath: list[Path]) -> int:
    listing = folder / "discovered.txt"
    java = [process.jdk_tool("java"), *process.SHORT_LIVED, "-cp", process.classpath(classpath)]
    command: process.Command = [*java, Path(__file__).with_name("Discover.java"), folder / "test-classes", listing]
    process.require(command, folder, folder / "discovery.log", f"discover the tests of {folder.name}")
    return len(listing.read_text().splitlines())


def _timed(command: process.Command, log: Path) -> tuple[float, float]:
    """Wall time and processor time."""
    cpu, wall = _cpu_of_children(), time.perf_counter()
    process.require(command, log.parent, log, "profile the tests")
    return time.perf_counter() - wall, _cpu_of_children() - cpu


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
