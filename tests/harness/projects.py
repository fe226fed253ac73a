"""Small projects for `adarare build`."""

import shutil

from harness.programs import ADARARE, SOURCE, run

TARGETS = SOURCE / "tests/build/targets"
STANDALONE = '$CC $CFLAGS standalone.c -o $OUT/standalone\n'


def make_project(folder, script):
    shutil.copytree(TARGETS, folder)
    (folder / "build.sh").write_text("#!/bin/bash -eu\n" + script)
    (folder / "build.sh").chmod(0o755)
    return folder


def build(folder, *options, script=("./build.sh",), env=None, check=True):
    return run(ADARARE, "build", *options, "--", *script, cwd=folder, check=check,
               env={"SRC": None, **(env or {})})
