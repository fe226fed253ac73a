"""Runs fuzzers side by side, each held to its cores, and leaves none of their processes behind."""

import contextlib
import math
import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Mapping, Optional, Sequence

from toolchain import Command, environment

START_AND_STOP_SECONDS = 60
# afl-fuzz calibrates every seed before its clock starts.
SECONDS_FOR_A_SEED = 0.1
TERMINATION_SECONDS = 5
KEEPER = [sys.executable, "-I", "-S", str(Path(__file__).with_name("keeper.py"))]


@dataclass(frozen=True)
class Launch:
    command: Callable[[int], Command]  # given the seconds to run for
    variables: Mapping[str, str]
    cores: Sequence[int]
    log: Path  # in the folder to run in
    # For a fuzzer that exits at each crash: tells from its output whether to start it again.
    restarts_after: Optional[Callable[[str], bool]] = None


def pinned(command: Command, cores: Sequence[int]) -> list[str]:
    """The command also gets SIGTERM when its starter dies, even by SIGKILL."""
    return ["setpriv", "--pdeathsig", "TERM", "taskset", "--cpu-list", ",".join(map(str, cores)),
            *map(str, command)]


def descendants(pid: int) -> list[int]:
    children: list[int] = []
    with contextlib.suppress(OSError):
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            children += map(int, listing.read_text().split())
    return children + [each for child in children for each in descendants(child)]


def stop(process: "subprocess.Popen[bytes]") -> None:
    """Asks first, because only the fuzzer can free its shared memory."""
    process.terminate()
    try:
        process.wait(TERMINATION_SECONDS)
    except subprocess.TimeoutExpired:
        # A fork server is in a session of its own, so there is no group to kill.
        for pid in [process.pid, *descendants(process.pid)]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


def run_together(launches: Sequence[Launch], seconds: int, seeds: int = 0) -> list[float]:
    """Returns the seconds that each launch took, restarts included.

    Ends the benchmark if any fuzzer fails, stops early or will not stop.
    """
    grace = START_AND_STOP_SECONDS + round(SECONDS_FOR_A_SEED * seeds)
    processes: dict[Path, subprocess.Popen[bytes]] = {}
    starting = threading.Lock()
    ending = threading.Event()

    def attend(launch: Launch) -> None:
        # A fuzzer that exits at each crash has no fork server, and must start again quickly.
        keeper = [] if launch.restarts_after else KEEPER
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            command = pinned([*keeper, *launch.command(math.ceil(left))], launch.cores)
            with starting, open(launch.log, "ab") as log:
                if ending.is_set():
                    return
                offset = log.tell()
                process = processes[launch.log] = subprocess.Popen(
                    command, cwd=launch.log.parent, env=environment(launch.variables),
                    stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
            status = process.wait()
            # afl-fuzz 4.04c may round its limit down by up to a second.
            if status == 0 and time.monotonic() > end - 1:
                return
            with open(launch.log, "rb") as output:
                output.seek(offset)
                printed = output.read().decode(errors="replace")
            if not (launch.restarts_after and launch.restarts_after(printed)):
                sys.exit(f"{printed[-3000:]}\nstopped with status {status}: {shlex.join(command)}")

    def time_taken(launch: Launch) -> float:
        start = time.monotonic()
        attend(launch)
        return time.monotonic() - start

    with ThreadPoolExecutor(len(launches)) as pool:
        try:
            attending = {pool.submit(time_taken, launch): launch for launch in launches}
            ended, running = wait(attending, seconds + grace, FIRST_EXCEPTION)
            for future in ended:
                future.result()
            for future in running:
                sys.exit(f"still running {grace} s after its time was up: "
                         f"{shlex.join(map(str, attending[future].command(seconds)))}")
            return [future.result() for future in attending]
        finally:
            with starting:
                ending.set()
            for process in processes.values():
                stop(process)
