"""Counts, in the files that a run wrote, the things that a reviewer would send back."""

import re
from collections import Counter
from pathlib import Path

from errors import BenchError

_TEST = re.compile(r"^    @(?:Test|ParameterizedTest)\b.*?void (\w+)\(.*?\{\n(.*?)^    }\n", re.DOTALL | re.MULTILINE)
# Of a constructor or on a receiver. A helper has neither, and a literal's conversion is part of the literal.
_CALL = re.compile(r"\bnew [\w.]+(?:<.*?>)?\(|\.(?!getBytes|toCharArray)\w+\(")
_TEXT = re.compile(r'"(?:[^"\\]|\\.)*"')
_FEWEST_REPEATS = 3


def report(folder: Path) -> str:
    sources = [file.read_text(errors="replace") for file in sorted(folder.rglob("*MocklessTest.java"))]
    tests = [_TEST.findall(source) for source in sources]
    if not any(tests):
        raise BenchError(f"{folder} holds no tests. Check --name and --scratch.")
    methods = [test for of_file in tests for test in of_file]
    counts = {
        "files": len(sources),
        "files with a fixture": sum("@BeforeEach" in source for source in sources),
        "test methods": len(methods),
        "of them parameterised": sum(source.count("@ParameterizedTest") for source in sources),
        "without an assertion": sum(not re.search(r"\bassert\w+\(", body) for _, body in methods),
        "with repeated set-up": sum(repeating([body for _, body in of_file]) for of_file in tests),
        "named only as a variant": sum(bool(re.search(r"With\w+Values$|In\w+Case$", name)) for name, _ in methods),
    }
    return "\n".join(f"{count:6} {what}" for what, count in counts.items())


def repeating(bodies: list[str]) -> int:
    """How many tests of one file start with the same two or more calls as two others do, outside any helper."""
    starts = Counter(start for body in bodies if (start := _start(body)))
    return sum(count for count in starts.values() if count >= _FEWEST_REPEATS)


def _start(body: str) -> str:
    start = ""
    set_up = body.split("\n\n")[0] if "\n\n" in body else ""
    for statement in re.split(r"(?<=[;{])\n", set_up):
        if "assert" in statement:
            break
        start += statement
        if len(_CALL.findall(_TEXT.sub("", start))) >= 2:
            return start
    return ""
