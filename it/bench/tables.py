"""A run's results as Markdown, beside the paper's and EvoSuite's."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from statistics import fmean, median

import catalog
from catalog import Figures
from results import ClassResult, Run, by_project
from significance import a12, wilcoxon

Pair = tuple[Figures, Figures]


def report(run: Run, results: list[ClassResult]) -> str:
    sections = ["Line / branch / mutation, in percent.", _classes(results), _libraries(run, results)]
    sections += [_significance(results), _sizes(results), _agreement(results)]
    sections += [f"No tests for {result.name}: {result.skipped}" for result in results if not result.test_class]
    sections += [f"PROBLEM {problem}" for problem in problems(run, results)]
    return "\n\n".join(section for section in sections if section)


def problems(run: Run, results: list[ClassResult]) -> list[str]:
    found = [f"{result.name}: {problem}" for result in results for problem in result.problems]
    for project, group in by_project(results).items():
        found += [f"{project}: {problem}" for problem in run.library(project, group).problems]
    return found


def overall(results: list[ClassResult]) -> Figures:
    """Classes are averaged within a library first, so that a library with many does not outweigh the others."""
    return mean(_ours(group) for group in by_project(results).values())


def mean(figures: Iterable[Figures]) -> Figures:
    rows = [astuple(row) for row in figures]
    columns = [[row[at] for row in rows if row[at] is not None] for at in range(3)]
    return Figures(*(fmean(column) if column else None for column in columns))


def show(figures: Figures | None) -> str:
    values = astuple(figures) if figures else ()
    if all(value is None for value in values):
        return ""
    return " / ".join("-" if value is None else f"{value:.1f}" for value in values)


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    cells = [list(header), *(["" if cell is None else str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)


def _classes(results: list[ClassResult]) -> str:
    evosuite = catalog.evosuite()
    rows = [
        [
            result.project,
            result.name.rpartition(".")[2],
            show(result.figures()),
            show(evosuite.get(result.name)),
            result.tests,
            f"{result.test_lines / result.tests:.1f}" if result.tests else None,
            f"{result.statements / result.search_seconds:,.0f}" if result.search_seconds else None,
            f"{result.seconds:.0f}",
        ]
        for result in results
    ]
    return table(["Library", "Class", "Ours", "EvoSuite", "Tests", "Lines a test", "Statements/s", "Seconds"], rows)


def _libraries(run: Run, results: list[ClassResult]) -> str:
    paper, groups = catalog.paper(), by_project(results)
    rows: list[list[object]] = []
    deplc = []
    for project, group in groups.items():
        library = run.library(project, group)
        deplc.append(library.deplc)
        green = None if library.green is None else "yes" if library.green else "NO"
        figures, their_deplc = paper[project]
        ours = [project, len(group), show(_ours(group)), library.deplc]
        rows.append([*ours, show(figures), their_deplc, show(_evosuite(group)), green])
    known = [lines for lines in deplc if lines is not None]
    rows.append(
        [
            "Mean",
            len(results),
            show(overall(results)),
            round(fmean(known)) if known == deplc else None,
            show(mean(paper[project][0] for project in groups)),
            round(fmean(paper[project][1] for project in groups)),
            show(mean(map(_evosuite, groups.values()))),
            None,
        ]
    )
    header = ["Library", "Classes", "Ours", "DepLC", "Paper, all classes", "Its DepLC", "EvoSuite, quick set", "Green"]
    return table(header, rows)


def _significance(results: list[ClassResult]) -> str:
    paper, evosuite = catalog.paper(), catalog.evosuite()
    comparisons = {
        "Paper, by library": [(_ours(group), paper[project][0]) for project, group in by_project(results).items()],
        "EvoSuite, by class": [(one.figures(), evosuite[one.name]) for one in results if one.name in evosuite],
    }
    rows = [[name, len(pairs), *_compare(pairs)] for name, pairs in comparisons.items() if len(pairs) > 1]
    return table(["Against", "Pairs", "Line", "Branch", "Mutation"], rows) if rows else ""


def _compare(pairs: list[Pair]) -> list[str]:
    cells = []
    for at in range(3):
        # The published figures are rounded, and rounding is no difference.
        values = [(astuple(ours)[at], astuple(theirs)[at]) for ours, theirs in pairs]
        a, b = ([round(pair[side], 1) for pair in values if None not in pair] for side in (0, 1))
        cells.append(f"p = {wilcoxon(a, b):.2g}, Â12 = {a12(a, b):.2f}" if a else "")
    return cells


def _sizes(results: list[ClassResult]) -> str:
    tests = sum(result.tests for result in results)
    rates = [result.statements / result.search_seconds for result in results if result.search_seconds]
    if not tests or not rates:
        return ""
    return (
        f"{tests / len(results):.1f} tests a class, {sum(result.test_lines for result in results) / tests:.1f} lines "
        f"a test, {fmean(result.seconds for result in results):.0f} s a class, and a median of {median(rates):,.0f} "
        "statements a second."
    )


def _agreement(results: list[ClassResult]) -> str:
    gaps = [gap for result in results if (gap := result.overstatement()) is not None]
    if not gaps:
        return ""
    return (
        f"Over {len(gaps)} classes, the plugin's own mutation score less PIT's is {fmean(gaps):+.1f} points on "
        f"average, and {fmean(map(abs, gaps)):.1f} without the sign."
    )


def _ours(group: list[ClassResult]) -> Figures:
    return mean(result.figures() for result in group)


def _evosuite(group: list[ClassResult]) -> Figures:
    evosuite = catalog.evosuite()
    return mean(evosuite[result.name] for result in group if result.name in evosuite)
