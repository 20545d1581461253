"""Makes a release into a plain, compiled Maven project. Each is prepared once, and runs work on copies."""

import os
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

import maven
import process
from catalog import Library
from errors import BenchError

_VINTAGE = "org.junit.vintage:junit-vintage-engine:5.11.4"


@dataclass(frozen=True)
class Subject:
    library: Library
    folder: Path
    own_tests: bool

    @property
    def classes(self) -> Path:
        return self.folder / "target" / "classes"

    @property
    def classpath_file(self) -> Path:
        """Written last, so it also marks the subject as complete."""
        return self.folder / "classpath.txt"

    def classpath(self) -> list[Path]:
        return [Path(entry) for entry in self.classpath_file.read_text().split(os.pathsep)]

    def copy_to(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(self.folder, folder)


def prepare(libraries: Sequence[Library], own_tests: bool, scratch: Path) -> dict[str, Subject]:
    suffix = "WithTests" if own_tests else ""
    subjects = [Subject(library, scratch / "subjects" / (library.name + suffix), own_tests) for library in libraries]
    missing = [subject for subject in subjects if not subject.classpath_file.exists()]
    maven.fetch([artifact for subject in missing for artifact in _artifacts(subject)], scratch)
    for subject in missing:
        print(f"Preparing {subject.folder.name}", flush=True)
        _build(subject, scratch)
    return {subject.library.name: subject for subject in subjects}


def unpack(binary: Path, sources: Path, project: Path) -> None:
    """Takes the sources whose class was released, and the resources of the binary jar, some of which are generated."""
    with ZipFile(binary) as jar:
        released = set(jar.namelist())
    main = project / "src" / "main"
    _extract(sources, main / "java", lambda name: re.sub(r"\.java$", ".class", name) in released and _is_java(name))
    _extract(binary, main / "resources", _is_resource)


def _artifacts(subject: Subject) -> list[str]:
    classifiers = ["", ":sources", ":test-sources"] if subject.own_tests else ["", ":sources"]
    return [subject.library.release + classifier for classifier in classifiers]


def _build(subject: Subject, scratch: Path) -> None:
    library, folder = subject.library, subject.folder
    binary, sources, *test_sources = maven.fetch(_artifacts(subject), scratch)
    shutil.rmtree(folder, ignore_errors=True)
    unpack(binary, sources, folder)
    for_tests = [maven.JUPITER]
    if subject.own_tests:
        group, artifact, _ = library.release.split(":")
        with ZipFile(binary) as jar:
            for_tests += [_VINTAGE, *maven.test_dependencies(jar.read(f"META-INF/maven/{group}/{artifact}/pom.xml"))]
    maven.write_pom(folder, library.encoding, library.dependencies, for_tests)
    entries = [subject.classes, *maven.resolve(folder, scratch / "lib", "compile")]
    if subject.own_tests:
        _add_tests(subject, test_sources[0], entries)
        entries.insert(0, folder / "target" / "test-classes")
    subject.classpath_file.write_text(process.classpath(entries))


def _add_tests(subject: Subject, test_sources: Path, classpath: list[Path]) -> None:
    root, log = subject.folder / "src" / "test", subject.folder / "target" / "tests.log"
    _extract(test_sources, root / "java", _is_java)
    _extract(test_sources, root / "resources", _is_resource)
    javac = [process.jdk_tool("javac"), "-J-Duser.language=en", "--release", "8", "-proc:none", "-Xmaxerrs", "9999"]
    javac += ["-encoding", subject.library.encoding, "-cp", process.classpath(classpath), "-d", "target/test-classes"]
    # Dropping one file can break those that use it.
    while process.run([*javac, *sorted(root.glob("java/**/*.java"))], subject.folder, log) != 0:
        broken = set(re.findall(r"^(.+\.java):\d+: error", log.read_text(errors="replace"), re.MULTILINE))
        if not broken:
            raise BenchError(f"Could not compile the tests of {subject.library.name}. See {log}.")
        for file in sorted(broken):
            print(f"  dropped {Path(file).name}, which does not compile", flush=True)
            Path(file).unlink()
    process.require([*maven.MVN, "test-compile"], subject.folder, log, f"compile the tests of {subject.library.name}")


def _is_java(name: str) -> bool:
    return name.endswith(".java") and not name.endswith("module-info.java")


def _is_resource(name: str) -> bool:
    return not name.endswith(("/", ".class", ".java")) and name != "META-INF/MANIFEST.MF"


def _extract(archive: Path, folder: Path, wanted: Callable[[str], bool]) -> None:
    with ZipFile(archive) as jar:
        jar.extractall(folder, [name for name in jar.namelist() if wanted(name)])
