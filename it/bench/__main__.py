"""Benchmarks MocklessTester on the 130 classes of its paper. See docs/benchmarks.md.

Any -Dmockless.NAME=VALUE goes to the plugin, which must be in the local Maven repository: ./try puts it there.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import ablation
import catalog
import contracts
import pipeline
import reading
import recorded
import releases
import steady
import subjects
import suites
import tables
from errors import BenchError
from results import Run, Settings


def main() -> int:
    arguments = parser().parse_args()
    # What is prepared here is read by a confined user.
    os.umask(0o022)
    scratch: Path = arguments.scratch.resolve()
    scratch.mkdir(parents=True, exist_ok=True)
    if arguments.command == "profile":
        return suites.main(scratch)
    if arguments.command == "steady":
        return steady.main(scratch, arguments.jdks, dict(arguments.options))
    if arguments.command == "diff":
        run = Run(scratch, f"diff/{arguments.name}")
        if arguments.fresh:
            shutil.rmtree(run.folder, ignore_errors=True)
        options = dict(arguments.options)
        print("\n" + releases.measure(run, arguments.projects, options, arguments.fixed_classes, arguments.released))
        return 0
    if arguments.command == "recorded":
        return recorded.main(Run(scratch, f"recorded/{arguments.name}"), arguments.update)
    targets = catalog.select(arguments.quick, arguments.projects, arguments.classes)
    if arguments.weakest_of:
        targets = ablation.weakest(Run(scratch, arguments.weakest_of), targets, arguments.weakest)
    settings = Settings(dict(arguments.options), arguments.own_tests)
    run = Run(scratch, arguments.name)
    if arguments.fresh and arguments.command in ("run", "ablate", "contracts"):
        shutil.rmtree(run.folder, ignore_errors=True)

    if arguments.command == "prepare":
        projects = dict.fromkeys(target.project for target in targets)
        subjects.prepare([catalog.libraries()[project] for project in projects], settings.own_tests, scratch)
        return 0
    if arguments.command == "ablate":
        print("\n" + ablation.measure(run, targets, settings, arguments.seeds, arguments.pit))
        return 0
    if arguments.command == "contracts":
        print("\n" + contracts.measure(run, arguments.projects, settings.options))
        return 0
    if arguments.command == "reading":
        print(reading.report(run, targets))
        return 0
    if arguments.command == "run":
        pipeline.execute(run, targets, settings, pipeline.Extras(arguments.pit, arguments.green))
    results = run.scored(targets)
    if not results:
        raise BenchError(f"{run.folder} has no results for these classes. Check --name and --scratch.")
    print("\n" + tables.report(run, results))
    return 1 if tables.problems(run, results) else 0


def parser() -> argparse.ArgumentParser:
    scratch = os.environ.get("MOCKLESS_BENCH_DIR", Path(tempfile.gettempdir(), "mocklesstester-bench"))
    parser = argparse.ArgumentParser(prog="python3 it/bench", description=__doc__)
    add = parser.add_argument
    commands = ["run", "table", "prepare", "ablate", "profile", "reading", "contracts", "diff", "steady", "recorded"]
    add("command", choices=commands)
    add("--scratch", type=Path, default=scratch, help="for subjects and runs (MOCKLESS_BENCH_DIR, or %(default)s)")
    add("--name", type=run_name, default="default", help="a run resumes under the same name")
    add("--fresh", action="store_true", help="delete what is saved under that name first")
    add("--quick", action="store_true", help="only the quick set, two classes a library")
    add("--projects", type=commas, default=[], metavar="A,B", help="only these libraries")
    add("--classes", type=commas, default=[], metavar="A,B", help="only these classes, by simple or full name")
    add("--weakest-of", metavar="RUN", help="only the classes with the least branch coverage in that run")
    add("--weakest", type=int, default=10, metavar="N", help="how many of those (%(default)s)")
    add("--own-tests", action="store_true", help="with the library's own tests present, to learn from only")
    add("--pit", action="store_true", help="also measure the mutation score")
    add("--green", action="store_true", help="also run `mvn test` three times in random order")
    add("--seeds", type=commas, default="1,2,3", metavar="1,2,3", help="for ablate")
    add("--jdks", type=commas, default=[], metavar="DIR,DIR", help="for steady: the JDKs to run the tests on")
    add("--fixed-classes", action="store_true", help="for diff: only the classes that the listed fixes are in")
    add("--released", action="store_true", help="for diff: the newer jar's classes, not those compiled here")
    add("--update", action="store_true", help="for recorded: record what is written now")
    add("-D", dest="options", type=option, action="append", default=[], metavar="mockless.NAME=VALUE")
    return parser


def commas(text: str) -> list[str]:
    return [part for part in text.split(",") if part]


def run_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", text):
        raise argparse.ArgumentTypeError("use letters, digits, dots and dashes")
    return text


def option(text: str) -> tuple[str, str]:
    name, has_value, value = text.partition("=")
    if not name.startswith("mockless.") or name == "mockless.classes":
        raise argparse.ArgumentTypeError("only mockless.* options pass through, and --classes chooses the classes")
    return name.removeprefix("mockless."), value if has_value else "true"


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. The same command resumes.")
