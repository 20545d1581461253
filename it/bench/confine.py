"""The first process in new network, mount and process namespaces: sets them up and runs a command in them."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

NOBODY = 65534


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--writable", type=Path)
    parser.add_argument("--lend", nargs=2, type=Path)
    parser.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    if os.getpid() != 1:
        parser.error("outside its own namespaces, this would change the machine's mounts; see process.py")

    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    command: list[str] = arguments.command
    if arguments.writable:
        command = [*confine_to(arguments.writable, arguments.lend), *command]
    return wait_for(os.spawnvp(os.P_NOWAIT, command[0], command))


def confine_to(folder: Path, lend: list[Path] | None) -> list[str]:
    """Makes all but `folder` read-only, and gives the prefix that drops the right to undo that."""
    temp = folder / "tmp"
    temp.mkdir(exist_ok=True)
    # In a user namespace there is only one user to be.
    can_switch_user = Path("/proc/self/uid_map").read_text().split()[2] != "1"
    if can_switch_user:
        subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", folder], check=True)
    if lend:
        lend[1].mkdir(exist_ok=True)
        mount("--bind", *lend)
    others = writable_mounts()
    mount("--rbind", folder, folder)
    for point in others:
        mount("-o", "remount,bind,ro", point)
    if lend:
        mount("-o", "remount,bind,ro", lend[1])
    # The working directory still lies on the mount that is now read-only.
    os.chdir(Path.cwd())
    os.environ.update(HOME=str(temp), TMPDIR=str(temp), JAVA_TOOL_OPTIONS=f"'-Djava.io.tmpdir={temp}' -XX:-UsePerfData")
    user = [f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"] if can_switch_user else []
    return ["setpriv", *user, "--no-new-privs", "--inh-caps=-all", "--bounding-set=-all"]


def writable_mounts() -> list[str]:
    """Less the kernel's own file systems, which hold no files and need privileges to change."""
    rows = [line.split() for line in Path("/proc/self/mountinfo").read_text().splitlines()]
    points = {re.sub(r"\\(\d{3})", lambda code: chr(int(code[1], 8)), row[4]) for row in rows if row[5][:2] == "rw"}
    reachable = [point for point in sorted(points) if os.access(point, os.F_OK)]
    return [point for point in reachable if not re.match(r"/(proc|sys|dev/pts)(/|$)", point)]


def mount(*arguments: str | Path) -> None:
    subprocess.run(["mount", "--no-mtab", *arguments], check=True)


def wait_for(child: int) -> int:
    """The first process also inherits every orphan, and has to reap it."""
    while True:
        ended, status = os.wait()
        if ended == child:
            return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(main())
