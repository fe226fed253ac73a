"""The library inside an ensemble's afl-fuzz."""

import csv
import os
import re
import signal
import time

import pytest

from engines.instances import KEY, SEED, instance, mark, wait_for
from harness.leftovers import segments_made_by, stat_fields

FLAT = {"WITNESS_FLAT": 1}  # Nothing but the key covers anything new.


def windows(fuzzer):
    lines = (fuzzer.folder / "afl/default/.adarare_bandit.csv").read_text().split("\n")[:-1]
    return list(csv.DictReader(lines))


def test_imports_join_the_queue_and_earn_nothing_and_parked_time_is_left_out(tmp_path):
    with instance(tmp_path, "adarare", {**FLAT, "AFL_BANDIT_WINDOW_MS": 50}) as fuzzer:
        fuzzer.start(SEED, b"\0")
        fuzzer.fuzz_for(0.5)
        fuzzer.park()
        fuzzer.collect()
        before = windows(fuzzer)
        time.sleep(1.5)
        fuzzer.start(KEY)
        fuzzer.until(lambda _: any(entry.startswith(KEY[:8]) for entry in fuzzer.queue()))
        fuzzer.fuzz_for(0.3)
        seconds = fuzzer.park()["seconds"]
        after = windows(fuzzer)[len(before):]

        assert int(after[-1]["edges"]) > int(before[-1]["edges"])
        assert sum(int(row["delta_bits"]) + int(row["timeouts"]) for row in after) == 0
        assert sum(float(row["time_sec"]) for row in before + after) <= seconds + 0.05
        assert fuzzer.collect()["finds"] == []
        assert "AFL_BANDIT" not in (fuzzer.folder / "log").read_text(errors="replace")


@pytest.mark.parametrize("engine", ["cmplog", "mopt"])
def test_imports_cut_a_long_stage_short(tmp_path, engine):
    # At 20 ms a run, the stages of one seed take many minutes.
    with instance(tmp_path, engine, {**FLAT, "WITNESS_DELAY_US": 20000}) as fuzzer:
        fuzzer.start(b"seed")
        fuzzer.fuzz_for(0.3)
        for turn in range(3):
            before = fuzzer.park()["executions"]
            fuzzer.start(mark(turn))
            status = fuzzer.until(lambda _: mark(turn) in fuzzer.marks_run())
            assert status["executions"] < before + 60
        assert fuzzer.marks_run() == [mark(turn) for turn in range(3)]


def test_a_calibration_is_never_split(tmp_path):
    with instance(tmp_path, "aflpp", {**FLAT, "WITNESS_DELAY_US": 30000}) as fuzzer:
        fuzzer.start(b"seed")
        fuzzer.park()  # asked during the dry run
        time.sleep(1)
        fuzzer.start(KEY)
        fuzzer.until(lambda _: len(fuzzer.queue()) == 2)
        fuzzer.park()  # asked as the key's calibration begins
        time.sleep(1)
        fuzzer.start()

        def times():
            log = (fuzzer.folder / "log").read_text(errors="replace")
            return dict(re.findall(r"test case #(\d+) .*exec_us=(\d+)", log))

        def reaches_the_key():
            fuzzer.park()
            fuzzer.start(b"an import makes it move on to the next seed")
            fuzzer.fuzz_for(0.1)
            return "1" in times()
        wait_for(reaches_the_key)
        # A second among eight runs would add 125 ms to each.
        assert all(int(time) < 140_000 for time in times().values()), times()


def test_any_number_and_kind_of_seeds_each_run_once(tmp_path):
    with instance(tmp_path, "aflpp", FLAT) as fuzzer:
        marks = [mark(number) for number in range(200)]
        fuzzer.start(b"", b"x" * (2 << 20), *(bytes([65 + n]) for n in range(16)), *marks[:100])
        fuzzer.park()
        fuzzer.start(*marks[100:])
        fuzzer.until(lambda _: marks[-1] in fuzzer.marks_run())
        assert fuzzer.marks_run() == marks


def test_plain_engines_are_not_steered(tmp_path):
    with instance(tmp_path, "aflpp") as fuzzer:
        fuzzer.start(SEED)
        fuzzer.until(lambda _: len(fuzzer.queue()) >= 3)
        fuzzer.park()
        own = fuzzer.folder / "afl/default"
        assert not list(own.glob(".adarare*"))
        assert not [file for file in own.glob("queue/id:*") if "adarare" in file.name]


@pytest.mark.parametrize("signal_number,state,words", [
    pytest.param(signal.SIGKILL, "dead", "killed by signal 9", id="dead"),
    pytest.param(signal.SIGSTOP, "wedged", "made no progress", id="wedged"),
])
def test_a_failed_instance_is_cleared_up_and_keeps_its_finds(tmp_path, signal_number, state, words):
    with instance(tmp_path, "aflpp", timeout_ms=100, patience_ms=1000) as fuzzer:
        fuzzer.start(SEED)
        fuzzer.until(lambda _: len(fuzzer.queue()) >= 3)
        pids = fuzzer.processes()
        os.kill(pids[1], signal_number)
        status = fuzzer.until_failure()
        assert status["state"] == state
        assert words in status["problem"] and str(fuzzer.folder / "log") in status["problem"]
        assert not any(map(stat_fields, pids)) and segments_made_by(pids) == []
        assert fuzzer.collect()["finds"]
