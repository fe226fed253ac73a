"""The instrument that sets shadow mode beside plain afl-fuzz. Its verdict is not tested."""

import re

import pytest

from harness.programs import BUILD, SOURCE, run

SHADOW = SOURCE / "benchmarks/overhead/shadow.py"


def test_two_fuzzers_that_take_turns_are_both_counted():
    printed = run(SHADOW, "--build", BUILD, "--entries", 128, "--seconds", 2, "--repeats", 1).stdout
    [figures] = re.findall(r"(\S+)/s beside (\S+)/s: (\S+)%", printed.replace(",", ""))
    shadow, plain, percent = map(float, figures)
    assert shadow > 0 and plain > 0
    assert percent == pytest.approx(100 * shadow / plain, rel=0.02)
    assert f"128 entries: the median of {percent}%" in printed
