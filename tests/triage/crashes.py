"""Folders of crashes, and what triage says of them."""

import json
import os
from pathlib import Path

from harness.programs import ADARARE, run

TARGETS = Path(__file__).parent / "targets"


def marked_line(source, mark):
    return next(number for number, line in enumerate(source.read_text().splitlines(), 1)
                if f"/* {mark} " in line)


def folder_with(parent, *crashes, name="crashes"):
    """Adds crashes to an output folder, each a second later than the one before."""
    instance = parent / "out put/default"
    (instance / name).mkdir(parents=True)
    (instance / "queue").mkdir(exist_ok=True)
    (instance / "fuzzer_stats").write_text("start_time : 1\n")
    (instance / name / "README.txt").write_text("Command line used to find this crash")
    for number, crash in enumerate(crashes):
        file = instance / name / f"id:{number:06},sig:06,src:000000,time:{number + 1}000,op:havoc"
        file.write_bytes(crash)
        os.utime(file, (1e9 + number, 1e9 + number))
    return instance.parent


def triage(out, *arguments, status=0, **options):
    result = run(ADARARE, "triage", "--json", out, *arguments, check=False, **options)
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout)


def places(result, key="bugs"):
    return [(bug["fault"], bug["function"], bug["line"], bug["count"]) for bug in result[key]]


def shell(command, **options):
    return run("bash", "-c", command, check=False,
               env={"PATH": f"{ADARARE.parent}:{os.environ['PATH']}"}, **options)
