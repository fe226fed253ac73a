"""Executions that the library ran in batches, which afl-fuzz's own files lack."""

import fcntl
import os

import pytest

from harness.folders import START, status_json, write_instance, write_log, write_tally
from harness.programs import ADARARE, run

END = START + 7200


@pytest.fixture
def sampled(tmp_path):
    """An instance in which afl-fuzz itself ran ten inputs a second, and saved a hang."""
    return write_instance(tmp_path / "default", execs_done=72_000, saved_hangs=1)


def keep_running(folder):
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX)


def figures(folder):
    [row] = status_json(folder)["instances"]
    return row["run_time_sec"], row["execs"], row["execs_per_sec"]


def test_batches_count_and_silence_the_warnings_about_speed(sampled):
    assert [warning["kind"] for warning in status_json(sampled)["warnings"]] == ["timeouts"]
    write_tally(sampled, 7200 * 999_990)
    status = status_json(sampled)
    assert (status["state"], status["warnings"]) == ("finished", [])
    assert (status["total"]["execs"], status["total"]["execs_per_sec"]) == (7200 * 10**6, 10**6)


def test_without_a_log_the_speed_is_overall_and_the_tally_moves_the_clock(sampled):
    write_tally(sampled, 7230 * 1000 - 72_000, later_by=30)
    assert status_json(sampled)["state"] == "dead"
    keep_running(sampled)
    assert figures(sampled) == (7230, 7230 * 1000, 1000)
    write_log(sampled, START - 100, windows=20, execs=5)  # of a run before the last resume
    assert figures(sampled) == (7230, 7230 * 1000, 1000)


def test_batches_in_both_the_log_and_the_tally_count_once(sampled):
    write_log(sampled, END + 30, windows=20, execs=10_000)
    write_tally(sampled, 5_000_000, later_by=30)
    keep_running(sampled)
    assert figures(sampled) == (7230, 5_072_000, 2000)
    write_tally(sampled, 1000, later_by=30)
    assert figures(sampled) == (7230, 72_000 + 60_000, 2000)


def test_a_tally_outlasts_a_resume_without_the_library_but_not_a_fresh_start(sampled):
    write_tally(sampled, 1000)
    for setup, execs in (("'afl-fuzz' '-i' '-'", 73_000), ("AFL_AUTORESUME=1", 73_000),
                         ("'afl-fuzz' '-i' 'seeds'", 72_000)):
        (sampled / "fuzzer_setup").write_text(setup)
        [row] = status_json(sampled)["instances"]
        assert (row["execs"], row["batches"]) == (execs, None)


def test_the_state_is_shown_once_for_all_that_share_it(tmp_path):
    for name in "ab":
        write_tally(write_instance(tmp_path / name), 0)
    assert run(ADARARE, "status", tmp_path).stdout.endswith("\n\nBatches: on\n")
    write_tally(write_instance(tmp_path / "c"), 0, "it has\x1b threads")
    write_instance(tmp_path / "d")
    assert run(ADARARE, "status", tmp_path).stdout.splitlines()[-2:] == [
        r"Batches in c: off (it has\x1b threads)", "Batches in a, b: on"]
    assert [row["batches"] for row in status_json(tmp_path)["instances"]] == [
        "on", "on", r"it has\x1b threads", None]


def test_an_unreadable_tally_is_named_and_not_taken_for_slowness(sampled):
    tally = write_tally(sampled, 1000)
    for text, reason in (("{", "is damaged"), ('{"format": 2}', "Use a newer AdaRare")):
        tally.write_text(text)
        os.utime(tally, (END, END))
        status = status_json(sampled)
        [warning] = status["warnings"]
        assert warning["kind"] == "uncounted" and reason in warning["message"]
        assert status["total"]["execs"] == 72_000
