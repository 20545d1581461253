"""Counts, in the files that a run wrote, the violations of each rule of `native/rules`."""

import json
from dataclasses import dataclass
from pathlib import Path

import catalog
import process
import subjects
from catalog import Target
from errors import BenchError
from results import Run


@dataclass(frozen=True)
class Test:
    """The codes of the rules that one test breaks, and of those among them that make it worthless."""

    broken: frozenset[str]
    worthless: frozenset[str]


def report(run: Run, targets: list[Target]) -> str:
    projects = [name for name in dict.fromkeys(target.project for target in targets) if run.tests(name).is_dir()]
    if not projects:
        raise BenchError(f"{run.folder} holds no tests. Check --name and --scratch.")
    folder = run.folder / "reading"
    program = process.build_example("mockless-rules", "violations", folder / "cargo.log")
    prepared = subjects.prepare([catalog.libraries()[name] for name in projects], False, run.scratch)
    listings = [folder / f"{name}.json" for name in prepared]
    for (name, subject), listing in zip(prepared.items(), listings, strict=True):
        command = [program, run.tests(name), process.java_home(), *subject.classpath()]
        process.require(command, folder, listing, f"read the tests of {name}")
    return f"{table(listings)}\n\nEach violation is listed in {folder}."


def table(listings: list[Path]) -> str:
    """For each rule, how many tests break it, and how many of those it makes worthless."""
    rules: list[str] = []
    tests: list[Test] = []
    for listing in listings:
        content = json.loads(listing.read_text())
        rules = content["rules"]
        for test in content["tests"]:
            broken = frozenset(found["code"] for found in test["violations"])
            tests.append(Test(broken, frozenset(found["code"] for found in test["violations"] if found["worthless"])))
    rows = [(rule, sum(rule in it.broken for it in tests), sum(rule in it.worthless for it in tests)) for rule in rules]
    totals = sum(bool(it.broken) for it in tests), sum(bool(it.worthless) for it in tests)
    rows.append((f"any rule, of {len(tests)} tests", *totals))
    return "\n".join(["break worthless", *(f"{broken:5} {worthless:9}  {rule}" for rule, broken, worthless in rows)])
