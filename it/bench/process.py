"""Runs the programs that do the work, with their output in a log."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from errors import BenchError

Command = Sequence[str | Path]

# Most of our JVMs live for a second or two, which the optimising compiler only lengthens.
SHORT_LIVED = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
TIMED_OUT = 124

_CONFINE = Path(__file__).with_name("confine.py")


def run(command: Command, cwd: Path, log: Path, timeout: float | None = None) -> int:
    log.parent.mkdir(parents=True, exist_ok=True)
    try:
        with log.open("wb") as output:
            return subprocess.run(
                command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=output, stderr=output, timeout=timeout, check=False
            ).returncode
    except subprocess.TimeoutExpired:
        return TIMED_OUT
    except FileNotFoundError as missing:
        raise BenchError(f"Cannot find {missing.filename}. Install it, or put it on the path.") from missing


def require(command: Command, cwd: Path, log: Path, purpose: str) -> None:
    if run(command, cwd, log) != 0:
        last_lines = "\n".join(log.read_text(errors="replace").splitlines()[-15:])
        raise BenchError(f"Could not {purpose}. The end of {log}:\n{last_lines}")


def offline(command: Command) -> Command:
    """With no network but loopback. When the command ends or is killed, so does all that it started."""
    return _in_namespaces(["--", *command])


def confined(command: Command, writable: Path, lend: tuple[Path, Path] | None = None) -> Command:
    """Offline, without privileges, and able to write in one folder only.

    `lend` shows a folder at a second path, for when the first is in a home that the user may not enter.
    """
    lent: Command = ["--lend", *lend] if lend else []
    return _in_namespaces(["--writable", writable, *lent, "--", *command])


def jdk_tool(name: str) -> str:
    """From the JDK that Maven uses."""
    home = os.environ.get("JAVA_HOME")
    return str(Path(home, "bin", name)) if home else name


def java_home() -> Path:
    java = jdk_tool("java")
    return Path(shutil.which(java) or java).resolve().parents[1]


def build_example(package: str, example: str, log: Path) -> Path:
    """Builds one of the workspace's Rust examples, and returns the program."""
    root, profile = Path(__file__).resolve().parents[2], os.environ.get("MOCKLESS_PROFILE", "release")
    command = ["cargo", "build", "--profile", profile, "--package", package, "--example", example]
    require(command, root, log, f"build the program {example}")
    target = root / os.environ.get("CARGO_TARGET_DIR", "target")
    return target / ("debug" if profile == "dev" else profile) / "examples" / example


def classpath(entries: Sequence[Path]) -> str:
    return os.pathsep.join(map(str, entries))


def _in_namespaces(arguments: Command) -> Command:
    user = [] if os.geteuid() == 0 else ["--map-root-user"]
    namespaces = ["--net", "--mount", "--pid", "--mount-proc", "--kill-child"]
    return ["unshare", *user, *namespaces, sys.executable, "-B", _CONFINE, *arguments]
