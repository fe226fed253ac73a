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
COMPILED = {}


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


def compile_once(output, *command, env=None):
    """Runs `command -o output`, or copies what it made for an earlier case.

    Only for a command that writes nothing else, and whose inputs are each a Path or never change.
    """
    words = [word.read_bytes() if isinstance(word, Path) and word.is_file() else str(word)
             for word in command[1:]]
    key = (str(command[0]), *words, output.name, repr(env))
    if key in COMPILED:
        output.unlink(missing_ok=True)
        output.write_bytes(COMPILED[key])
        output.chmod(0o755)
    else:
        run(*command, "-o", output, env=env)
        COMPILED[key] = output.read_bytes()
    return output
