"""POMs for the subjects, and fetching through Maven, so that the user's mirrors and credentials apply."""

import os
import re
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import process
from errors import BenchError

MVN = ["mvn", "--batch-mode", "--no-transfer-progress", "-Dstyle.color=never"]
JUPITER = "org.junit.jupiter:junit-jupiter:5.11.4"

_DEPENDENCY_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"
_POM = """\
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>bench</groupId>
  <artifactId>{name}</artifactId>
  <version>1</version>
  <properties>
    <maven.compiler.release>8</maven.compiler.release>
    <project.build.sourceEncoding>{encoding}</project.build.sourceEncoding>
  </properties>
  <dependencies>
{dependencies}  </dependencies>
  <build>
    <plugins>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
      <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version></plugin>
    </plugins>
  </build>
</project>
"""
_DEPENDENCY = (
    "    <dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
    "{classifier}<scope>{scope}</scope></dependency>\n"
)


def write_pom(folder: Path, encoding: str, main: Sequence[str], test: Sequence[str] = ()) -> None:
    """Each dependency is `group:artifact:version`, with an optional `:classifier`."""
    rows = [_dependency(name, scope) for scope, names in (("compile", main), ("test", test)) for name in names]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pom.xml").write_text(_POM.format(name=folder.name, encoding=encoding, dependencies="".join(rows)))


def resolve(project: Path, lib: Path, *arguments: str) -> list[Path]:
    """Copies a project's test classpath to `lib`, since a confined user may not read the local repository."""
    listing = project / "target" / "dependencies.txt"
    command = [*MVN, *arguments, f"{_DEPENDENCY_PLUGIN}:build-classpath", f"-Dmdep.outputFile={listing}"]
    process.require(command, project, project / "target" / "prepare.log", f"build {project.name}")
    lib.mkdir(parents=True, exist_ok=True)
    jars = [Path(entry) for entry in listing.read_text().split(os.pathsep)]
    for jar in jars:
        if not (lib / jar.name).exists():
            Path(shutil.copyfile(jar, lib / f"{jar.name}.part")).replace(lib / jar.name)
    return [lib / jar.name for jar in jars]


def fetch(artifacts: Sequence[str], scratch: Path) -> list[Path]:
    """The jars of these artifacts alone, in the order given."""
    project = scratch / "fetch"
    jars = [scratch / "lib" / ("-".join(artifact.split(":")[1:]) + ".jar") for artifact in artifacts]
    if not all(jar.exists() for jar in jars):
        write_pom(project, "UTF-8", artifacts)
        resolve(project, scratch / "lib", "-DexcludeTransitive")
    return jars


def test_dependencies(jar_pom: bytes) -> list[str]:
    """Those that a release's own POM gives a version for."""
    pom = ElementTree.fromstring(jar_pom)
    properties = {node.tag.rpartition("}")[2]: node.text or "" for node in pom.iterfind("{*}properties/*")}
    names = [
        ":".join(node.findtext(f"{{*}}{part}", "${}") for part in ("groupId", "artifactId", "version"))
        for node in pom.iterfind("{*}dependencies/{*}dependency")
        if node.findtext("{*}scope") in ("test", "provided")
    ]
    expanded = [re.sub(r"\$\{(.*?)}", lambda use: properties.get(use[1], use[0]), name) for name in names]
    return [name for name in expanded if "${" not in name]


@cache
def local_repository(scratch: Path) -> Path:
    """Maven names it when asked to be verbose, even with nothing to do."""
    log = scratch / "repository.log"
    process.run([*MVN, "--offline", "--debug"], scratch, log)
    found = re.search(r"Using local repository at (.+)", log.read_text(errors="replace"))
    if not found:
        raise BenchError(f"Maven did not name its local repository. See {log}.")
    return Path(found[1])


def _dependency(name: str, scope: str) -> str:
    parts = name.split(":")
    classifier = "".join(f"<classifier>{part}</classifier>" for part in parts[3:])
    return _DEPENDENCY.format(*parts[:3], classifier=classifier, scope=scope)
