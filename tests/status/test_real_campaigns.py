"""The status of folders that afl-fuzz itself wrote."""

import contextlib
import os
import shutil
import subprocess
import time

import pytest

from harness.campaigns import Campaign, at_least, total
from harness.folders import status_json
from harness.leftovers import kill_outright
from harness.programs import ADARARE, SOURCE, afl_tool, environment, run

PLAIN = {"AFL_NO_AFFINITY": 1, "AFL_NO_UI": 1, "AFL_SKIP_CPUFREQ": 1,
         "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": 1}


@pytest.fixture
def campaign(tmp_path):
    target = tmp_path / "touchy"
    run(afl_tool("afl-clang-lto"), SOURCE / "tests/status/targets/touchy.c", "-o", target)
    return Campaign(tmp_path, target, [b"00"])


@contextlib.contextmanager
def plain_afl(campaign, *options, arguments=()):
    command = [afl_tool("afl-fuzz"), "-o", campaign.out, *options, "--", campaign.target,
               *arguments]
    with subprocess.Popen(command, env=environment(**PLAIN), stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for_file(folder, pattern, process):
    deadline = time.monotonic() + 120
    while not list(folder.glob(pattern)):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.05)


def states(out):
    return {row["name"]: row["state"] for row in status_json(out)["instances"]}


def test_running_finished_and_dead_are_told_apart(campaign):
    out = campaign.out
    with plain_afl(campaign, "-i", campaign.seeds, "-M", "calm") as calm:
        wait_for_file(out, "calm/crashes/id*", calm)
        with plain_afl(campaign, "-i", campaign.seeds, "-S", "killed") as killed:
            wait_for_file(out, "killed/crashes/id*", killed)
            status = status_json(out)
            assert [row["pid"] for row in status["instances"]] == [calm.pid, killed.pid]
            kill_outright(killed)
        assert states(out) == {"calm": "running", "killed": "dead"}
        assert status_json(out)["state"] == "running"
    assert states(out) == {"calm": "finished", "killed": "dead"}
    assert states(out / "calm") == {"calm": "finished"}

    # Its pid now belongs to a process that is alive.
    stats = out / "killed/fuzzer_stats"
    stats.write_text(stats.read_text().replace(f": {killed.pid}\n", f": {os.getpid()}\n"))
    status = status_json(out)
    assert status["state"] == "dead"
    assert [w["instance"] for w in status["warnings"] if w["kind"] == "dead"] == ["killed"]

    copy = shutil.copytree(out, out.with_name("copy"), copy_function=shutil.copy)
    assert states(copy) == {"calm": "finished", "killed": "dead"}


def test_totals_span_a_resume(campaign):
    for seeds in (campaign.seeds, "-"):
        with plain_afl(campaign, "-i", seeds, "-V", "1") as process:
            assert process.wait() == 0
    stats = campaign.stats()
    assert list(campaign.instance.glob("crashes.*/id*"))
    (row,) = status_json(campaign.out)["instances"]
    assert row["state"] == "finished"
    assert row["crashes"] == len(list(campaign.instance.glob("crashes*/id*")))
    assert (row["execs"], row["edges"], row["run_time_sec"], row["stability"]) == (
        int(stats["execs_done"]), int(stats["edges_found"]), int(stats["run_time"]), 1)


def test_the_log_is_fresher_than_fuzzer_stats(campaign):
    with campaign.running() as process:
        campaign.wait_until(at_least(10), process)
        before = campaign.rows()
        (row,) = status_json(campaign.out)["instances"]
        logged = total(before[1:], "execs")
        assert row["execs"] >= 0.9 * logged > int(campaign.stats()["execs_done"])
        assert row["state"] == "running" and row["execs_per_sec"] > 0
        assert row["arm"] in [f"A{number}" for number in range(1, 7)]
    assert " finished " in run(ADARARE, "status", campaign.out).stdout


def test_a_target_that_mostly_hangs_is_noticed(campaign):
    command = [*campaign.command("-t", "40", "-V", "2"), "hang"]
    run(*command, env={**campaign.env, "AFL_HANG_TMOUT": 40})
    status = status_json(campaign.out)
    assert [warning["kind"] for warning in status["warnings"]] == ["timeouts"]
    assert status["total"]["hangs"] > 0
