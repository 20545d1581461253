"""Checks that a fixed seed and budget still give the recorded bytes, as they must after a change of structure only."""

import hashlib
import shutil
from pathlib import Path

import catalog
import generation
import maven
import process
import subjects
from results import Run, Settings

_ROOT = Path(__file__).parents[2]
_RECORD = Path(__file__).with_name("recorded.tsv")
_OPTIONS = {"seed": "1", "executionsPerClass": "400", "maxMinutes": "0", "workers": "1"}
# Each sample, with the options that it adds.
_SAMPLES: dict[str, dict[str, str]] = {
    "example": {},
    "it/projects/language": {},
    "it/projects/spring": {},
    "it/projects/junit4": {},
    "it/projects/fixture": {"append": "true"},
}
_LIBRARIES = ["Compress", "Csv", "Lang"]


def main(run: Run, update: bool) -> int:
    shutil.rmtree(run.folder, ignore_errors=True)
    run.folder.mkdir(parents=True)
    generation.fetch_plugin(run.scratch)
    for sample, options in _SAMPLES.items():
        _generate_for_sample(run, _ROOT / sample, options)
    libraries = [catalog.libraries()[name] for name in _LIBRARIES]
    for name, subject in subjects.prepare(libraries, False, run.scratch).items():
        print(name, flush=True)
        generation.generate(run, subject, catalog.select(True, [name], []), Settings(_OPTIONS, False))

    tests = run.folder / "tests"
    hashes = {
        file.relative_to(tests).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()[:16]
        for file in sorted(tests.rglob("*"))
        if file.is_file()
    }
    if update:
        _RECORD.write_text("".join(f"{name}\t{digest}\n" for name, digest in hashes.items()))
        print(f"Recorded {len(hashes)} files in {_RECORD}.")
        return 0
    recorded = dict(line.split("\t") for line in _RECORD.read_text().splitlines())
    changes = differences(recorded, hashes)
    print("\n".join([*changes, f"{len(changes)} differences from the {len(recorded)} files recorded. See {tests}."]))
    return 1 if changes else 0


def differences(recorded: dict[str, str], written: dict[str, str]) -> list[str]:
    lines = [f"missing {name}" for name in recorded if name not in written]
    lines += [f"new {name}" for name in written if name not in recorded]
    return lines + [f"changed {name}" for name in recorded if written.get(name, recorded[name]) != recorded[name]]


def _generate_for_sample(run: Run, sample: Path, options: dict[str, str]) -> None:
    print(sample.name, flush=True)
    project = run.folder / "projects" / sample.name
    shutil.copytree(sample, project, ignore=shutil.ignore_patterns("target", "build"))
    shutil.copy(_ROOT / "it/projects/pom.xml", project.parent)
    log = run.folder / "logs" / f"{sample.name}.log"
    process.require([*maven.MVN, "test-compile"], project, log, f"build {sample.name}")
    command = [*maven.MVN, "--offline", generation.goal("generate")]
    command += [f"-Dmockless.{name}={value}" for name, value in {**_OPTIONS, **options}.items()]
    process.require(process.offline(command), project, log, f"generate for {sample.name}")
    shutil.copytree(project / "src/test/java", run.tests(sample.name))
