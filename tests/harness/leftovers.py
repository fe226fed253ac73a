"""Finds the processes and shared memory that a program may leave behind, and clears them."""

import contextlib
import os
import signal
from pathlib import Path

from harness.programs import run

OLD_SEGMENTS = set()


def stat_fields(pid):
    """From the state on. Empty if the process is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return []


def has_ended(pid):
    """A zombie has, since nobody may be left to reap it."""
    return stat_fields(pid)[:1] in ([], ["Z"])


def descendants(root):
    parents = {int(pid): int(fields[1]) for pid in os.listdir("/proc")
               if pid.isdigit() and (fields := stat_fields(pid))}
    found = [root]
    for pid in found:
        found += [child for child, parent in parents.items() if parent == pid]
    return found[1:]


def program_of(pid):
    """None if the process has ended, which it may do at any moment."""
    try:
        return Path(os.readlink(f"/proc/{pid}/exe"))
    except OSError:
        return None


def segments():
    """The process that made each System V segment, by the segment's id."""
    rows = [line.split() for line in Path("/proc/sysvipc/shm").read_text().splitlines()[1:]]
    return {row[1]: int(row[4]) for row in rows}


def ignore_present_segments():
    """Process ids wrap, so an older segment may seem to be the work of a test's process."""
    OLD_SEGMENTS.clear()
    OLD_SEGMENTS.update(segments().items())


def segments_made_by(pids):
    return [segment for segment, maker in segments().items() - OLD_SEGMENTS if maker in pids]


def remove_shared_memory_made_by(pid):
    for segment in segments_made_by([pid]):
        run("ipcrm", "--shmem-id", segment, check=False)


def kill_whatever_runs(program):
    """`program` must be the test's own."""
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            if os.path.samefile(f"/proc/{pid}/exe", program):
                os.kill(int(pid), signal.SIGKILL)


def kill_whatever_runs_from(folder):
    """`folder` must be the test's own."""
    for pid in filter(str.isdigit, os.listdir("/proc")):
        if (program := program_of(pid)) and program.is_relative_to(folder):
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGKILL)


def kill_outright(process):
    """SIGKILL, for afl-fuzz and then for its fork server and target."""
    process.send_signal(signal.SIGSTOP)
    orphans = descendants(process.pid)
    process.kill()
    process.wait()
    for pid in orphans:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    remove_shared_memory_made_by(process.pid)
