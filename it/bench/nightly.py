"""Measures the nightly stage: a rerun, kills, shards and scale. See docs/nightly.md.

The plugin must be in the local Maven repository: ./try puts it there.
"""

import argparse
import contextlib
import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import catalog
import generation
import maven
import process
import subjects
from errors import BenchError

SECONDS_FOR_A_RERUN = 5.0
SECONDS_TO_OPEN = 2.0
KILLS = 20
SHARDS = 4
SIZES = [500, 5000]
CLASSES_IN_A_PACKAGE = 50

_LANG = {"maxMinutes": "0", "secondsPerClass": "5", "workers": "1"}
_EDITED = Path("src/main/java/org/apache/commons/lang3/text/WordUtils.java")
_EDIT = (b"return wrap(str, wrapLength, null, false);", b"return wrap(str, wrapLength, null, wrapLength == 4711);")
_REPEATABLE = {"maxMinutes": "0", "executionsPerClass": "2000", "workers": "1"}
_SCALE = {"maxMinutes": "0", "executionsPerClass": "30", "workers": "1"}


def main() -> int:
    measures = {"rerun": rerun, "kills": kills, "shards": shards, "scale": scale}
    scratch = os.environ.get("MOCKLESS_BENCH_DIR", Path(tempfile.gettempdir(), "mocklesstester-bench"))
    parser = argparse.ArgumentParser(prog="python3 it/bench/nightly.py", description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--scratch", type=Path, default=scratch, help="MOCKLESS_BENCH_DIR, or %(default)s")
    arguments = parser.parse_args()
    (arguments.scratch / "nightly").mkdir(parents=True, exist_ok=True)
    generation.fetch_plugin(arguments.scratch.resolve())
    holds = measures[arguments.measure](arguments.scratch.resolve())
    print("The target is met." if holds else "The target is MISSED.")
    return 0 if holds else 1


def rerun(scratch: Path) -> bool:
    """The complete run takes long, so it is kept. All else happens in a copy, as after a restore of CI's cache."""
    complete = scratch / "nightly" / "Lang"
    if not complete.exists():
        _subject("Lang", scratch).copy_to(complete)
    if not _report_file(complete).exists():
        print(f"Complete run: {_generate(complete, _LANG)}", flush=True)
    project = _copy(complete, "Lang-again")
    sources = _files(project / "src")
    print(f"test-compile, of everything: {_maven(project, ['test-compile'])}")
    excesses = []
    for _ in range(3):
        compiling, again = _maven(project, ["test-compile"]), _generate(project, _LANG)
        excesses.append(again.seconds - compiling.seconds)
        print(f"test-compile: {compiling}; the same run again: {again}", flush=True)
    is_still = sources == _files(project / "src") and not _searched(project)
    print(f"Nothing searched and no file changed: {is_still}")

    (project / _EDITED).write_bytes((project / _EDITED).read_bytes().replace(*_EDIT))
    print(f"After an edit of {_EDITED.name}: {_generate(project, _LANG)}")
    redone = {entry["class"].rpartition(".")[2]: entry["stats"]["corpus"] for entry in _searched(project)}
    print(f"Redone, each with the stored programs that it started from: {redone}")
    return is_still and max(excesses) < SECONDS_FOR_A_RERUN and list(redone) == [_EDITED.stem]


def kills(scratch: Path) -> bool:
    """Each kill falls at a random moment of what is left. When a run ends before its kill, all starts afresh."""
    whole, took = _uninterrupted(scratch)
    expected, chance = _files(whole / "src"), random.Random()
    project, left, count, endings = _fresh(scratch, "Cli-killed"), took.seconds, 0, []
    while count < KILLS:
        moment = chance.uniform(0, left)
        if _kill_after(project, moment):
            count += 1
            status = process.run(_command(["test"]), project, project.with_suffix(".test.log"))
            strays = _files(project / "src").items() - expected.items()
            print(f"Kill {count} after {moment:.1f} s, at: {_last_line(project)}", flush=True)
            if status != 0 or strays:
                print(f"The build ended with {status}. Unexpected files: {[path for path, _ in strays]}")
                return False
            left = max(left - moment / 2, took.seconds / 3)
        else:
            endings.append(_files(project / "src") == expected)
            project, left = _fresh(scratch, "Cli-killed"), took.seconds
    _generate(project, _REPEATABLE)
    endings.append(_files(project / "src") == expected)
    print(f"Green after all {KILLS} kills. Resumed runs that ended with the same bytes: {endings}")
    return all(endings)


def shards(scratch: Path) -> bool:
    """Each shard has a checkout and a state folder of its own, as on separate machines."""
    whole, _ = _uninterrupted(scratch)
    joined = _fresh(scratch, "Cli-joined")
    for number in range(1, SHARDS + 1):
        options = {**_REPEATABLE, "shard": f"{number}/{SHARDS}", "shardDir": str(joined / "shards")}
        project = _fresh(scratch, "Cli-shard")
        print(f"Shard {number}: {_generate(project, options)}, {len(_searched(project))} classes", flush=True)
    print(f"aggregate: {_generate(joined, {'shardDir': 'shards'}, 'aggregate')}")
    print(f"One run: {_report(whole)['after']}\nAggregated: {_report(joined)['after']}")
    print(f"The same bytes: {_files(whole / 'src') == _files(joined / 'src')}")
    return bool(_report(whole)["after"] == _report(joined)["after"])


def scale(scratch: Path) -> bool:
    figures = []
    for size in SIZES:
        project = scratch / "nightly" / f"Generated{size}"
        _write_project(project, size)
        _maven(project, ["test-compile"])
        took, report = _generate(project, _SCALE), _report(project)
        outside = took.seconds - sum(entry["stats"]["seconds"] for entry in report["classes"])
        print(f"{size} classes, {report['tests']} tests: {took}; {outside:.0f} s outside the search", flush=True)
        print(f"  test-compile: {_maven(project, ['test-compile'])}; again: {_generate(project, _SCALE)}", flush=True)
        figures.append((outside, took.megabytes))
    growth = [large / small for small, large in zip(figures[0], figures[-1], strict=True)]
    print(f"Time outside the search grew {growth[0]:.1f} times, and peak memory {growth[1]:.1f} times.")
    opening = seconds_to_open(_report_file(project).with_name("index.html"))
    print(f"Chromium started, drew the report and ended in {opening:.1f} s.")
    return max(growth) <= SIZES[-1] / SIZES[0] and opening < SECONDS_TO_OPEN


def seconds_to_open(page: Path) -> float:
    """The middle one of three tries; the first also sets up the browser's profile."""
    times = []
    with tempfile.TemporaryDirectory() as profile:
        browser = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={profile}"]
        drawn = Path(profile, "drawn.html")
        for _ in range(3):
            start = time.monotonic()
            process.run(process.offline([*browser, "--dump-dom", page.as_uri()]), page.parent, drawn)
            times.append(time.monotonic() - start)
            if " · MocklessTester</title>" not in drawn.read_text(errors="replace"):
                raise BenchError(f"Chromium did not draw {page}. Check that chromium is on the PATH.")
    return sorted(times)[1]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    #: The peak of the largest process.
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU, {self.megabytes:.0f} MB)"


def _generate(project: Path, options: dict[str, str], goal: str = "generate") -> Cost:
    return _maven(project, _arguments(options, goal))


def _maven(project: Path, arguments: list[str]) -> Cost:
    start, build = time.monotonic(), _start(project, arguments)
    _, status, usage = os.wait4(build.pid, 0)
    build.returncode = os.waitstatus_to_exitcode(status)
    if build.returncode != 0:
        raise BenchError(f"The build failed. See {project.with_suffix('.log')}.")
    return Cost(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def _kill_after(project: Path, seconds: float) -> bool:
    """False if the run ended first."""
    build = _start(project, _arguments(_REPEATABLE, "generate"))
    with contextlib.suppress(subprocess.TimeoutExpired):
        if build.wait(seconds) != 0:
            raise BenchError(f"The resumed run failed. See {project.with_suffix('.log')}.")
        return False
    build.send_signal(signal.SIGKILL)
    build.wait()
    return True


def _start(project: Path, arguments: list[str]) -> subprocess.Popen[bytes]:
    with project.with_suffix(".log").open("wb") as log:
        return subprocess.Popen(_command(arguments), cwd=project, stdin=subprocess.DEVNULL, stdout=log, stderr=log)


def _command(arguments: list[str]) -> process.Command:
    return process.offline([*maven.MVN, "--offline", *arguments])


def _arguments(options: dict[str, str], goal: str) -> list[str]:
    return [generation.goal(goal), *(f"-Dmockless.{name}={value}" for name, value in options.items())]


def _last_line(project: Path) -> str:
    lines = project.with_suffix(".log").read_text(errors="replace").splitlines()
    return re.sub(r"^\[\w+] ", "", lines[-1])[:80] if lines else "the start"


def _uninterrupted(scratch: Path) -> tuple[Path, Cost]:
    project = _fresh(scratch, "Cli-whole")
    took = _generate(project, _REPEATABLE)
    print(f"One run: {took}, {_report(project)['tests']} tests", flush=True)
    return project, took


def _subject(name: str, scratch: Path) -> subjects.Subject:
    return subjects.prepare([catalog.libraries()[name]], False, scratch)[name]


def _fresh(scratch: Path, name: str) -> Path:
    _subject("Cli", scratch).copy_to(scratch / "nightly" / name)
    return scratch / "nightly" / name


def _copy(project: Path, name: str) -> Path:
    shutil.rmtree(project.with_name(name), ignore_errors=True)
    return Path(shutil.copytree(project, project.with_name(name), ignore=shutil.ignore_patterns("target")))


def _files(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def _report_file(project: Path) -> Path:
    return project / "target" / "mocklesstester" / "report.json"


def _report(project: Path) -> Any:
    return json.loads(_report_file(project).read_text(encoding="utf-8"))


def _searched(project: Path) -> list[Any]:
    return [it for it in _report(project)["classes"] if it["stats"]["seconds"] > 0 and not it["stats"]["reused"]]


def _write_project(project: Path, size: int) -> None:
    """Each class has a branch, and calls the class of half its number, so that chains of calls grow with the size."""
    shutil.rmtree(project, ignore_errors=True)
    maven.write_pom(project, "UTF-8", [], [maven.JUPITER])
    for number in range(size):
        package, other = f"p{number // CLASSES_IN_A_PACKAGE}", number // 2
        base = f"p{other // CLASSES_IN_A_PACKAGE}.Fee{other}.base() + 1" if number else "1"
        file = project / "src" / "main" / "java" / package / f"Fee{number}.java"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(
            f"package {package};\n\npublic class Fee{number} {{\n"
            f"    public static int base() {{\n        return {base};\n    }}\n\n"
            "    public int of(boolean express) {\n        return express ? 2 * base() : base();\n    }\n}\n"
        )


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchError as error:
        sys.exit(str(error))
