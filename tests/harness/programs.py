"""Where the programs under test are, and how to run them in a clean environment."""

import os
import shutil
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ADARARE_TEST_BUILD", SOURCE / "build")).resolve()
ADARARE = BUILD / "bin/adarare"
WRAPPER = BUILD / "bin/adarare-clang-lto"
WRAPPER_CXX = BUILD / "bin/adarare-clang-lto++"
LIBRARY = BUILD / "lib/adarare/libadarare.so"


def afl_tool(name):
    """The AFL++ under test is the one in AFL_PATH, or else the one on PATH."""
    found = shutil.which(name, path=os.environ.get("AFL_PATH")) or shutil.which(name)
    assert found, f"{name} is neither in AFL_PATH nor on PATH"
    return Path(found)


def environment(**extra):
    """The caller's environment without its fuzzing settings, plus `extra`. None unsets a name.

    A twin doubles the time of a link, so a test that needs one unsets ADARARE_SANITIZE.
    """
    kept = {
        name: value
        for name, value in os.environ.items()
        if name == "AFL_PATH" or not name.startswith(("AFL_", "ADARARE_"))
    }
    chosen = {**kept, "ADARARE_SANITIZE": 0, **extra}
    return {name: str(value) for name, value in chosen.items() if value is not None}


def run(*command, env=None, check=True, timeout=300, **options):
    """Runs a command and captures its text. With `check`, a failure shows all that it printed."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    result = subprocess.run(
        [str(word) for word in command], env=environment(**(env or {})), capture_output=True,
        text=True, errors="replace", timeout=timeout, **options)
    assert not check or result.returncode == 0, (
        f"{result.args} exited with {result.returncode}\n{result.stdout}\n{result.stderr}")
    return result
