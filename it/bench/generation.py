"""Generates tests through the Maven plugin, as a user would: one Maven run for each library, without network."""

import hashlib
import json
import re
import shutil
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import maven
import process
from catalog import Target
from errors import BenchError
from results import ClassResult, Run, Settings
from subjects import Subject

_DEFAULTS = {"maxMinutes": "0", "workers": "2"}
_SAMPLE = {
    "src/main/java/sample/Sign.java": """package sample;
        public class Sign { public static int of(int n) { return n < 0 ? -1 : 1; } }""",
    "src/test/java/sample/SignTest.java": """package sample;
        import org.junit.jupiter.api.*;
        class SignTest { @Test void fiveIsPositive() { Assertions.assertEquals(1, Sign.of(5)); } }""",
}


def fetch_plugin(scratch: Path) -> None:
    """Maven fetches a plugin's needs only as it runs, so the plugin runs once, online, on a class of one line."""
    folder = maven.local_repository(scratch) / "dev" / "mocklesstester"
    if not (folder / "mocklesstester-maven-plugin" / _version()).is_dir():
        raise BenchError("The plugin is not in the local Maven repository. Run ./try, which builds and installs it.")
    poms = hashlib.sha256(b"".join(pom.read_bytes() for pom in sorted(folder.glob("*/*/*.pom")))).hexdigest()
    _run_sample(scratch, f"plugin-{poms[:12]}", ["test", goal("generate"), "-Dmockless.secondsPerClass=3"])


def fetch_surefire(scratch: Path) -> None:
    _run_sample(scratch, "surefire", ["test"])


def _run_sample(scratch: Path, name: str, goals: list[str]) -> None:
    project = scratch / "sample" / name
    if (project / "done").exists():
        return
    print(f"Fetching what Maven needs for {name}", flush=True)
    shutil.rmtree(project, ignore_errors=True)
    maven.write_pom(project, "UTF-8", [], [maven.JUPITER])
    for path, source in _SAMPLE.items():
        (project / path).parent.mkdir(parents=True)
        (project / path).write_text(source + "\n")
    process.require([*maven.MVN, *goals], project, project / "maven.log", "build a sample project")
    (project / "done").touch()


def generate(run: Run, subject: Subject, targets: list[Target], settings: Settings) -> None:
    name = subject.library.name
    project, log = run.folder / "projects" / name, run.folder / "logs" / f"{name}-generate.log"
    subject.copy_to(project)
    options = {**_DEFAULTS, **settings.options, "classes": ",".join(target.name for target in targets)}
    if subject.own_tests:
        options["ignoreExistingTests"] = "true"
    # Maven would take the copy for a change, and compile the library again.
    command = [*maven.MVN, "--offline", "-Dmaven.main.skip", goal("generate")]
    command += [f"-Dmockless.{option}={value}" for option, value in options.items()]
    status = process.run(process.offline(command), project, log)

    report = project / "target" / "mocklesstester" / "report.json"
    if status != 0 or not report.exists():
        if "offline mode" in log.read_text(errors="replace"):
            shutil.rmtree(run.scratch / "sample", ignore_errors=True)
        raise BenchError(f"Generation failed for {name}. See {log}; the same command resumes.")
    written = project / "src" / "test" / "java"
    for file in written.rglob("*.java"):
        if not (subject.folder / file.relative_to(project)).exists():
            copy = run.tests(name) / file.relative_to(written)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    entries = {entry["class"]: entry for entry in json.loads(report.read_text(encoding="utf-8"))["classes"]}
    for target in targets:
        run.save(read_result(target, entries.get(target.name, {}), run.tests(name)))


def read_result(target: Target, entry: dict[str, Any], tests: Path) -> ClassResult:
    """No score is taken on the plugin's word. A test class counts if its file is in the source tree."""
    stats = entry.get("stats") or {}
    result = ClassResult(target.project, target.name, statements=stats.get("statements", 0))
    result.seconds, result.search_seconds = stats.get("seconds", 0.0), stats.get("searchSeconds", 0.0)
    if mutation := entry.get("mutation"):
        result.reported_mutants = [mutation["killed"], mutation["total"]]
    test_class = entry.get("testClass") or ""
    file = tests / (test_class.replace(".", "/") + ".java")
    if file.exists():
        result.test_class = test_class
        result.written = len(
            re.findall(rb"^\s*@(?:org\.junit\.jupiter\.api\.|Parameterized)?Test\b", file.read_bytes(), re.MULTILINE)
        )
    else:
        skipped = entry.get("skipped")
        result.skipped = f"[{skipped['code']}] {skipped['reason']}" if skipped else "the plugin gave no reason"
    return result


def goal(name: str) -> str:
    return f"dev.mocklesstester:mocklesstester-maven-plugin:{_version()}:{name}"


def _version() -> str:
    return ElementTree.parse(Path(__file__).resolve().parents[2] / "pom.xml").findtext("{*}version", "")
