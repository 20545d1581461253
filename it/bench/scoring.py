"""Scores the files that were written, each alone, with stock JaCoCo and PIT. No Maven and nothing of ours is in it."""

import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import maven
import process
from results import ClassResult, Run
from subjects import Subject

_JACOCO = "0.8.16"
_PIT = ["org.pitest:pitest-command-line:1.30.2", "org.pitest:pitest-junit5-plugin:1.2.3"]
_TEST_SECONDS = 300
_PIT_SECONDS = 3600
# With this many covered mutants, a few are all but sure to be equivalent.
_SUSPICIOUS_KILLS = 30


@dataclass(frozen=True)
class Tools:
    junit: Path
    agent: Path
    jacoco: Path
    pit: list[Path]

    @staticmethod
    def fetch(scratch: Path, with_pit: bool) -> "Tools":
        artifacts = [
            "org.junit.platform:junit-platform-console-standalone:1.11.4",
            f"org.jacoco:org.jacoco.agent:{_JACOCO}:runtime",
            f"org.jacoco:org.jacoco.cli:{_JACOCO}:nodeps",
        ]
        junit, agent, jacoco = maven.fetch(artifacts, scratch)
        listing = scratch / "pit" / "classpath.txt"
        if with_pit and not listing.exists():
            maven.write_pom(listing.parent, "UTF-8", _PIT)
            listing.write_text("\n".join(map(str, maven.resolve(listing.parent, scratch / "lib"))))
        return Tools(junit, agent, jacoco, list(map(Path, listing.read_text().splitlines())) if with_pit else [])


class Scorer:
    def __init__(self, run: Run, subject: Subject, tools: Tools) -> None:
        self.run = run
        self.subject = subject
        self.tools = tools
        self.sources = run.tests(subject.library.name)
        self.library_folder = run.scoring(subject.library.name)
        self.test_classes = self.library_folder / "classes"
        self.classpath = [self.test_classes, *subject.classpath(), tools.junit]

    def compile(self, results: list[ClassResult]) -> None:
        """All at once, which is cheap; failing that one by one, so that a broken file costs only its own class."""
        shutil.rmtree(self.test_classes, ignore_errors=True)
        self.test_classes.mkdir(parents=True)
        files = [self._source(result.test_class) for result in results if result.test_class]
        if files and not self._javac(files, "all"):
            for file in files:
                self._javac([file], file.stem)

    def cover(self, result: ClassResult) -> None:
        folder = self.run.scoring(result.name)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        # Under Maven, a test may name a resource by its path from the project's folder.
        for name in ("src", "target"):
            (folder / name).symlink_to(self.subject.folder / name)
        if result.test_class:
            result.test_lines = len(self._source(result.test_class).read_bytes().splitlines())
            self._run_tests(result, result.test_class, folder)
        class_file = self.subject.classes / (result.name.replace(".", "/") + ".class")
        report = self._jacoco_report([result], class_file, folder)
        result.lines, result.branches = counter(report, "LINE"), counter(report, "BRANCH")

    def mutate(self, result: ClassResult) -> None:
        if not result.test_class:
            result.mutants = [0, 0]
            return
        folder = self.run.scoring(result.name)
        report, log = folder / "pit" / "mutations.xml", folder / "pit.log"
        options = {
            "classPath": ",".join(map(str, self.classpath)),
            # PIT has a commons-lang3 of its own, which would shadow the subject.
            "includeLaunchClasspath": "false",
            "mutableCodePaths": self.subject.classes,
            "sourceDirs": self.subject.folder / "src" / "main" / "java",
            "targetClasses": result.name,
            "targetTests": result.test_class,
            "reportDir": report.parent,
            "outputFormats": "XML",
            "failWhenNoMutations": "false",
            "jvmArgs": ",".join(["-ea", "-Xmx1g", *process.SHORT_LIVED]),
            "threads": 2,
        }
        pit = [*_java(), "-cp", process.classpath([*self.tools.pit, self.tools.junit])]
        pit += ["org.pitest.mutationtest.commandline.MutationCoverageReport"]
        pit += [f"--{name}={value}" for name, value in options.items()]
        if process.run(process.confined(pit, folder), folder, log, _PIT_SECONDS) != 0:
            # It is left unmeasured, so the next run tries again.
            result.problems.append(f"PIT failed: {log}")
            return
        nodes = ElementTree.parse(report).iterfind("mutation") if report.exists() else ()
        statuses = Counter(node.get("status") for node in nodes)
        detected = statuses["KILLED"] + statuses["TIMED_OUT"]
        result.mutants = [detected, statuses.total()]
        result.problems = [problem for problem in result.problems if not problem.startswith("PIT failed")]
        if detected >= _SUSPICIOUS_KILLS and not statuses["SURVIVED"]:
            print(f"  no covered mutant of {result.name} survived; check the harness in {report}", flush=True)

    def deplc(self, results: list[ClassResult]) -> int:
        report = self._jacoco_report(results, self.subject.classes, self.library_folder)
        return lines_outside(report, [result.name for result in results])

    def _run_tests(self, result: ClassResult, test_class: str, folder: Path) -> None:
        log = folder / "junit.log"
        if not (self.test_classes / (test_class.replace(".", "/") + ".class")).exists():
            result.problems.append(f"its test does not compile: {self.library_folder}/javac-*.log")
            return
        junit = [*_java(), "-ea", f"-javaagent:{self.tools.agent}=destfile=jacoco.exec,excludes=org.junit.*"]
        junit += ["-cp", process.classpath(self.classpath), "org.junit.platform.console.ConsoleLauncher", "execute"]
        junit += ["--select-class", test_class, "--reports-dir", "junit", "--fail-if-no-tests", "--disable-ansi-colors"]
        status = process.run(process.confined(junit, folder), folder, log, _TEST_SECONDS)
        result.tests = len(passed_tests(folder / "junit"))
        if status != 0:
            result.problems.append(f"its tests do not all pass when run alone: {log}")

    def _jacoco_report(self, results: list[ClassResult], classes: Path, folder: Path) -> ElementTree.Element:
        data = [file for result in results for file in self.run.scoring(result.name).glob("jacoco.exec")]
        command: process.Command = [*_java(), "-jar", self.tools.jacoco, "report", *data, "--classfiles", classes]
        process.require([*command, "--xml", "jacoco.xml"], folder, folder / "jacoco.log", "make JaCoCo's report")
        return ElementTree.parse(folder / "jacoco.xml").getroot()

    def _javac(self, files: list[Path], label: str) -> bool:
        javac = [process.jdk_tool("javac"), *(f"-J{flag}" for flag in process.SHORT_LIVED), "--release", "8", "-g"]
        javac += ["-proc:none", "-encoding", self.subject.library.encoding, "-cp", process.classpath(self.classpath)]
        command: process.Command = [*javac, "-sourcepath", self.sources, "-d", self.test_classes, *files]
        return process.run(command, self.library_folder, self.library_folder / f"javac-{label}.log") == 0

    def _source(self, test_class: str) -> Path:
        return self.sources / (test_class.replace(".", "/") + ".java")


def counter(node: ElementTree.Element, kind: str) -> list[int]:
    found = node.find(f"counter[@type='{kind}']")
    covered, missed = (0 if found is None else int(found.attrib[part]) for part in ("covered", "missed"))
    return [covered, covered + missed]


def lines_outside(report: ElementTree.Element, classes: list[str]) -> int:
    """DepLC. A nested class of a class under test is no dependency, so whole source files are left out."""
    own_files = {name.replace(".", "/") + ".java" for name in classes}
    return sum(
        counter(file, "LINE")[0]
        for package in report.iterfind("package")
        for file in package.iterfind("sourcefile")
        if f"{package.attrib['name']}/{file.attrib['name']}" not in own_files
    )


def passed_tests(reports: Path) -> list[str]:
    """The class of each test that passed, from the XML that both JUnit's console and Surefire write."""
    return [
        case.attrib["classname"]
        for report in sorted(reports.glob("TEST-*.xml"))
        for case in ElementTree.parse(report).iterfind("testcase")
        if not any(child.tag in ("failure", "error", "skipped") for child in case)
    ]


def _java() -> list[str]:
    return [process.jdk_tool("java"), *process.SHORT_LIVED]
