"""Usage: keeper.py COMMAND...

Runs a fuzzer, passes SIGTERM on to it, kills the processes that it leaves, and exits with its
status as a shell would give it.

Told to stop, afl-fuzz 4.04c kills its fork server and the last child that it has heard of. A child
forked just before then stops itself after one input and stays for good, with the shared memory.
"""

import contextlib
import ctypes
import os
import signal
import sys

PR_SET_CHILD_SUBREAPER = 36
AWAITED = {signal.SIGTERM, signal.SIGCHLD}


def kill_orphans() -> None:
    with contextlib.suppress(ChildProcessError):
        while True:
            with open(f"/proc/self/task/{os.getpid()}/children") as children:
                for pid in children.read().split():
                    os.kill(int(pid), signal.SIGKILL)
            os.wait()


def main(command: list[str]) -> None:
    prctl = ctypes.CDLL(None).prctl
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.pthread_sigmask(signal.SIG_BLOCK, AWAITED)
    fuzzer = os.posix_spawnp(command[0], command, os.environ, setsigmask=(),
                             setsigdef=(signal.SIGPIPE, signal.SIGXFSZ))
    while (ended := os.waitpid(-1, os.WNOHANG))[0] != fuzzer:
        if ended[0] == 0 and signal.sigwait(AWAITED) == signal.SIGTERM:
            os.kill(fuzzer, signal.SIGTERM)
    kill_orphans()
    status = os.waitstatus_to_exitcode(ended[1])
    sys.exit(status if status >= 0 else 128 - status)


if __name__ == "__main__":
    main(sys.argv[1:])
