"""The speed benchmark, in a trial of a second, and how executions and samples are counted."""

import os

import pytest

from fuzzers import executions_of
from harness.folders import write_instance, write_tally
from harness.programs import BUILD, SOURCE, run
from shares import Place, divide


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="a comparison needs two cores")
def test_a_row_has_both_rates_and_their_ratio(tmp_path):
    command = (SOURCE / "benchmarks/speed/speed", "--build", BUILD, "--cache", tmp_path / "cache",
               "--scratch", tmp_path / "scratch", "--only", "large-map", "--seconds", 1,
               "--trials", 1)
    assert "give --release" in run(*command, check=False).stderr
    _, row = run(*command, "--release", BUILD).stdout.replace(",", "").splitlines()
    name, ours, theirs, ratio, baseline = row.split()
    assert (name, baseline) == ("large-map", "release")
    assert float(ratio) == pytest.approx(int(ours) / int(theirs), rel=0.05, abs=0.01)
    assert int(ours) > 0 and not list((tmp_path / "scratch").iterdir())


def test_executions_include_the_batches_that_afl_fuzz_lacks(tmp_path):
    assert executions_of(write_instance(tmp_path, execs_done=70)) == 70
    write_tally(tmp_path, 900)
    assert executions_of(tmp_path) == 970


def test_libc_counts_for_the_program_that_ran_it():
    places = [Place(30, "a_long_na", "a_long_name", "parse", False),
              Place(20, "a_long_na", "libc.so.6", "memcpy", False),
              Place(5, "a_long_na", "a_long_name", "adarare_end_run", False),
              Place(10, "a_long_na", "[kernel.kallsyms]", "schedule", True),
              Place(25, "afl-fuzz", "libadarare.so", "afl_custom_fuzz", False),
              Place(10, "afl-fuzz", "libc.so.6", "memcpy", False)]
    assert divide(places, "a_long_name", {"adarare_end_run", "memcpy"}) == {
        "target": 0.5, "runtime": 0.05, "kernel": 0.1, "libadarare": 0.25, "afl-fuzz": 0.1}
