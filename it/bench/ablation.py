"""What mined usages and call protocols each add: the same classes with and without them, over several seeds."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from statistics import fmean

import pipeline
import tables
from catalog import Target
from errors import BenchError
from results import Run, Settings

_VARIANTS = ["", "usages", "protocols", "usages,protocols"]


def measure(base: Run, targets: list[Target], settings: Settings, seeds: Sequence[str], pit: bool) -> str:
    """Each variant and seed is a run of its own, below `base`.

    A library often has just one class here, so each core gets a run of its own, with one worker.
    """

    def execute(seed: str, without: str) -> Run:
        run = Run(base.scratch, f"{base.name}/without-{without.replace(',', '-') or 'nothing'}-{seed}")
        options = {"secondsPerClass": "15", "workers": "1", **settings.options, "seed": seed}
        if without:
            options["experimental.without"] = without
        print(f"Run {run.name}", flush=True)
        pipeline.execute(run, targets, replace(settings, options=options), pipeline.Extras(pit, deplc=False))
        return run

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        # Seeds go outermost, so that a busy spell of the machine does not fall on one variant alone.
        started = [(without, pool.submit(execute, seed, without)) for seed in seeds for without in _VARIANTS]
        runs = {variant: [run.result() for without, run in started if without == variant] for variant in _VARIANTS}
    return summary(runs, targets)


def summary(runs: dict[str, list[Run]], targets: list[Target]) -> str:
    branches = {without: [_branch(run, targets) for run in group] for without, group in runs.items()}
    rows = [
        [
            without or "nothing",
            tables.show(tables.mean(result.figures() for run in group for result in run.scored(targets))),
            ", ".join(f"{branch:.1f}" for branch in branches[without]),
            f"{fmean(branches[without]) - fmean(branches['']):+.1f}" if without else None,
        ]
        for without, group in runs.items()
    ]
    by_class = [
        [target.simple_name, *(f"{fmean(_branch(run, [target]) for run in group):.1f}" for group in runs.values())]
        for target in targets
    ]
    every_run = [run for group in runs.values() for run in group]
    sections = [
        tables.table(["Without", "Line / branch / mutation", "Branch, by seed", "Change in branch"], rows),
        tables.table(["Branch, without", *(without or "nothing" for without in runs)], by_class),
        *(f"PROBLEM {problem}" for run in every_run for problem in tables.problems(run, run.scored(targets))),
    ]
    return "\n\n".join(sections)


def weakest(run: Run, targets: list[Target], count: int) -> list[Target]:
    """By branch coverage, among the classes that `run` has scored."""
    scored = [target for target in targets if run.scored([target])]
    if len(scored) < count:
        raise BenchError(f"The run {run.name} has scored only {len(scored)} of these classes. Finish it first.")
    chosen = sorted(scored, key=lambda target: _branch(run, [target]))[:count]
    return [target for target in targets if target in chosen]


def _branch(run: Run, targets: list[Target]) -> float:
    return tables.mean(result.figures() for result in run.scored(targets)).branch or 0.0
