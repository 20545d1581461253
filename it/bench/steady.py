"""Generates tests for code that reads the clock, chance, secrets and the machine, and runs them somewhere else."""

import base64
import gzip
import os
import re
import shutil
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import generation
import maven
import process
from errors import BenchError

_SAMPLES = Path(__file__).parents[1] / "projects"
_LAUNCHER = "org.junit.platform:junit-platform-launcher:1.11.4"
_DATES = 24
_ROUNDS_A_DATE = 42
# Over 24 dates this comes to 30 years, and it moves the day of the week, the month and the hour.
_BETWEEN_DATES = timedelta(days=477, hours=7, minutes=13)

_SECRET_VARIABLES = ["AMBIENT_API_KEY", "AMBIENT_PASSWORD", "AMBIENT_ADMIN", "AMBIENT_DSN"]
_SECRET_PROPERTIES = ["ambient.password", "ambient.unread"]
_SECRET_FILES = [".env", "src/main/resources/local.properties", "src/test/resources/credentials.json", "../keys.txt"]


def main(scratch: Path, jdks: list[str], options: dict[str, str]) -> int:
    if not jdks or not shutil.which("faketime"):
        raise BenchError("This needs faketime on the path, and --jdks with the folders of the JDKs to run on.")
    folder = scratch / "steady"
    shutil.rmtree(folder, ignore_errors=True)
    project = folder / "ambient"
    shutil.copytree(_SAMPLES / "ambient", project)
    shutil.copy(_SAMPLES / "pom.xml", folder)
    maven.write_pom(folder / "runner", "UTF-8", [], [maven.JUPITER, _LAUNCHER])
    jars = maven.resolve(folder / "runner", scratch / "lib")
    generation.fetch_plugin(scratch)
    process.require([*maven.MVN, "test"], project, folder / "fetch.log", "build the sample")

    _generate(project, options)
    leaks = _leaks(project)
    process.require([*maven.MVN, "--offline", "test-compile"], project, folder / "compile.log", "compile the tests")
    lines = [line for number in range(_DATES) for line in _run_elsewhere(project, number, jdks, jars)]
    counts = [int(line.split()[1]) for line in lines if line.startswith("passed ")]
    failures = sorted({line for line in lines if line.startswith("failed ")})
    classes = len(list(project.glob("src/test/java/**/*.java")))
    print(f"{max(counts)} tests of {classes} classes, {len(counts)} rounds: {len(failures)} failed, {len(leaks)} leaks")
    print("\n".join([*failures, *leaks]))
    return 1 if failures or leaks or min(counts) == 0 else 0


def _secret(name: str) -> str:
    number = [*_SECRET_VARIABLES, *_SECRET_PROPERTIES, *_SECRET_FILES].index(name)
    return f"madeUp{number}Zq7Lw2Xv9Kd4"


def _generate(project: Path, options: dict[str, str]) -> None:
    for name in _SECRET_FILES:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        text = f'{{"password": "{_secret(name)}"}}' if name.endswith(".json") else f"password={_secret(name)}"
        (project / name).write_text(text)
    command = ["env", *(f"{name}={_secret(name)}" for name in _SECRET_VARIABLES), *maven.MVN, "--offline"]
    command += [f"-D{name}={_secret(name)}" for name in _SECRET_PROPERTIES]
    command += [f"-Dmockless.{name}={value}" for name, value in {"secondsPerClass": "5", **options}.items()]
    process.require(
        process.offline([*command, generation.goal("generate")]), project, project / "console.log", "generate"
    )


def _leaks(project: Path) -> list[str]:
    """In all that the run wrote, the console included, as it is or in Base64 at any offset."""
    written = [project / "console.log"]
    for name in ("src/test/java", "target/mocklesstester", ".mocklesstester"):
        written += [file for file in (project / name).rglob("*") if file.is_file()]
    leaks = []
    for file in written:
        content = _unpacked(file)
        for name in [*_SECRET_VARIABLES, *_SECRET_PROPERTIES, *_SECRET_FILES]:
            secret = _secret(name).encode()
            forms = [secret, *(base64.b64encode(secret[start:])[:16] for start in range(3))]
            forms += [secret.decode().encode(order) for order in ("utf-16-le", "utf-16-be")]
            if any(form in content for form in forms):
                leaks.append(f"leaked {name} into {file}")
    return leaks


def _unpacked(file: Path) -> bytes:
    content = file.read_bytes()
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            return b"".join(archive.read(name) for name in archive.namelist())
    # A stored record has a header before its compressed part.
    start = content.find(b"\x1f\x8b\x08", 0, 256)
    if start < 0:
        return content
    record = gzip.decompress(content[start:])
    # It holds the strings of programs, and the bytes of files, as JSON arrays of numbers.
    return content + record + re.sub(rb"\b(\d{1,3})[,\]]", lambda unit: chr(int(unit[1])).encode(), record)


def _run_elsewhere(project: Path, number: int, jdks: list[str], jars: list[Path]) -> list[str]:
    """Each bit of the number changes one thing. The checkout is always another, and lacks the ignored files."""
    elsewhere = project.parent / "elsewhere" / str(number)
    checkout = elsewhere.joinpath(*["deeper"] * (number % 3), "other name")
    for classes in ("target/classes", "target/test-classes"):
        shutil.copytree(project / classes, checkout / classes, ignore=shutil.ignore_patterns("*.properties", "*.json"))
    variables = ["FAKETIME_DONT_FAKE_MONOTONIC=1", "FAKETIME_FORCE_MONOTONIC_FIX=0", f"PATH={os.defpath}"]
    settings = [f"-XX:ActiveProcessorCount={8 if number & 2 else 1}", f"-Xmx{128 if number & 2 else 1024}m"]
    if number & 4:
        settings += ["-Dline.separator=\r\n", "-Duser.name=someone", "-Dos.name=Mac OS X"]
    if number & 8:
        variables += ["CI=true", "AMBIENT_TURBO=on", *(f"{name}=abc" for name in _SECRET_VARIABLES)]
        (checkout / "overrides.local").touch()
        (checkout.parent / "marker").touch()
    date = (datetime.now(UTC) + number * _BETWEEN_DATES).strftime("%Y-%m-%d %H:%M:%S")
    java = Path(jdks[number % len(jdks)], "bin", "java")
    command: list[str | Path] = ["env", "-i", *variables, "faketime", date, java, *process.SHORT_LIVED, *settings]
    command += ["-cp", process.classpath(jars), Path(__file__).with_name("Rounds.java"), str(_ROUNDS_A_DATE)]
    process.require(process.offline(command), checkout, elsewhere / "rounds.log", f"run the tests on {date}")
    return (elsewhere / "rounds.log").read_text(errors="replace").splitlines()
