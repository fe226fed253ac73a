"""afl-fuzz's options, limits, signals and counts hold for batches too."""

import fcntl
import json
import os
import pty
import re
import signal
import struct
import subprocess
import termios
import time

import pytest

from batches.observed import TARGETS, ObservedCampaign, in_a_loop_and_through_main
from engines.instances import Driver, wait_for
from harness.campaigns import needs_stock_afl, on_both_hosts, total
from harness.hosts import afl_is_patched
from harness.leftovers import descendants, has_ended, remove_shared_memory_made_by, segments_made_by
from harness.programs import ADARARE, environment, run


@on_both_hosts
@in_a_loop_and_through_main
def test_sizes_variables_preload_and_memory_limit(tmp_path, host, kind):
    (tmp_path / "preload.c").write_text("int preloaded;\n")
    run("cc", "-shared", "-fPIC", tmp_path / "preload.c", "-o", tmp_path / "preload.so")
    campaign = ObservedCampaign(tmp_path, kind, env={
        "AFL_PRELOAD": tmp_path / "preload.so", "AFL_TARGET_ENV": "FOR_THE_TARGET='two words'"})
    theirs, ours = campaign.fuzz_in_batches(20000, "-g", 20, "-G", 33, "-m", 300)
    assert (ours.least_size, ours.most_size) == (20, 33)
    assert ours.has_variable and ours.has_preload
    # The runtime's own mappings come on top.
    assert theirs.address_limit == 300 << 20 <= ours.address_limit < 364 << 20


@on_both_hosts
@in_a_loop_and_through_main
def test_a_hang_is_stopped_at_the_timeout_and_saved(tmp_path, host, kind):
    campaign = ObservedCampaign(tmp_path, kind, "hangs", {"AFL_HANG_TMOUT": 100})
    campaign.fuzz_until(lambda rows: total(rows, "timeouts") > 10 and campaign.saved("hangs"),
                        "-t", 20)
    assert campaign.tally()["state"] == "on"
    assert {hang[:1] for hang in campaign.saved("hangs")} == {b"H"}


@on_both_hosts
@in_a_loop_and_through_main
def test_an_exit_status_that_stands_for_a_crash(tmp_path, host, kind):
    campaign = ObservedCampaign(tmp_path, kind, "exits", {
        "AFL_CRASH_EXITCODE": 42, "AFL_CUSTOM_MUTATOR_ONLY": 1, "AFL_BENCH_UNTIL_CRASH": 1})
    campaign.fuzz()
    assert {crash[:1] for crash in campaign.saved("crashes")} == {b"X"}
    assert campaign.tally()["state"] == "on"


def test_the_file_that_f_names(tmp_path):
    campaign = ObservedCampaign(tmp_path, "main-file")
    campaign.arguments = [tmp_path / "app.conf"]
    ours = campaign.fuzz_in_batches(5000, "-f", tmp_path / "app.conf")[1]
    assert ours.least_size < 10 and ours.most_size > 50


@pytest.mark.parametrize("options, most_mb", [([], 512), (["-m", 120], 120)], ids=["none", "-m"])
def test_a_loop_that_leaks_is_replaced_in_time(tmp_path, options, most_mb):
    campaign = ObservedCampaign(tmp_path, "harness", "leaks")
    ours = campaign.fuzz_in_batches(40000, *options)[1]  # which leak 1,250 MiB between them
    assert 0 < ours.most_leaked < most_mb << 20
    assert ours.refusals < ours.runs / 10


@on_both_hosts
@in_a_loop_and_through_main
def test_every_execution_is_counted_across_a_resume(tmp_path, host, kind):
    campaign = ObservedCampaign(tmp_path, kind)
    printed = campaign.fuzz("-V", 2).stderr
    assert printed.count("its screen shows far fewer executions") == (0 if afl_is_patched() else 1)
    campaign.fuzz("-V", 1, resume=True)
    theirs, ours = campaign.observations()
    assert campaign.tally()["executions"] == pytest.approx(ours.runs, rel=0.001)
    assert ours.runs > theirs.runs
    made = theirs.runs + ours.runs
    status = json.loads(run(ADARARE, "status", "--json", campaign.out).stdout)
    assert status["total"]["execs"] == pytest.approx(made, rel=0.01)
    # The log lacks each run's last window.
    assert 0.8 * made < total(campaign.rows(), "execs") <= made
    assert int(campaign.stats()["execs_done"]) == pytest.approx(
        made if afl_is_patched() else theirs.runs, abs=0.01 * made)


@on_both_hosts
@in_a_loop_and_through_main
def test_the_ensemble_parks_both_copies_and_counts_their_runs(tmp_path, host, kind):
    campaign = ObservedCampaign(tmp_path, kind)
    with Driver(tmp_path, campaign.env).create(campaign.target, "adarare",
                                               arguments=campaign.arguments) as fuzzer:
        executions = 0
        for _ in range(2):
            fuzzer.start(b"a seed")
            fuzzer.until(lambda status: status["executions"] > executions + 20000)
            executions = fuzzer.park()["executions"]
            theirs, ours = campaign.observations()
            time.sleep(0.3)
            assert campaign.observations() == [theirs, ours]
            assert ours.runs > theirs.runs
            assert executions == pytest.approx(theirs.runs + ours.runs, rel=0.05)


@needs_stock_afl
def test_a_line_under_the_stock_screen_has_the_rest(tmp_path):
    campaign = ObservedCampaign(tmp_path, "harness", env={"AFL_NO_UI": None})
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 40, 100, 0, 0))
    with subprocess.Popen(list(map(str, campaign.command())), env=environment(**campaign.env),
                          stdin=theirs, stdout=theirs, stderr=theirs) as fuzzer:
        shown = b""
        while not re.search(rb"total execs.*batches made [1-9][\d,]* more", shown, re.DOTALL):
            assert fuzzer.poll() is None and len(shown) < 1 << 20
            shown += os.read(ours, 1 << 16)
        fuzzer.terminate()
    os.close(ours)
    os.close(theirs)


@on_both_hosts
def test_ctrl_c_does_not_wait_for_a_hang_to_time_out(tmp_path, host):
    campaign = ObservedCampaign(tmp_path, "harness", "hangs_in_batches")
    with campaign.running("-t", 900_000) as fuzzer:
        wait_for(lambda: campaign.notes.exists() and campaign.notes.stat().st_size
                 and campaign.observations()[1].runs)
        fuzzer.send_signal(signal.SIGINT)
        assert fuzzer.wait(60) == 0
    assert campaign.saved("hangs") == []


@on_both_hosts
@in_a_loop_and_through_main
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_nothing_outlives_afl_fuzz(tmp_path, host, kind, ending):
    campaign = ObservedCampaign(tmp_path, kind, "hangs")
    with campaign.running("-t", 50) as fuzzer:
        campaign.wait_until(lambda rows: campaign.observations()[1].runs > 1000, fuzzer)
        family = descendants(fuzzer.pid)
        assert len(family) >= 3 and segments_made_by([fuzzer.pid])
        fuzzer.send_signal(ending)
        assert fuzzer.wait(60) == (0 if ending == signal.SIGINT else -ending)
    deadline = time.monotonic() + 60
    while segments_made_by([fuzzer.pid, *family]) or not all(map(has_ended, family)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("kind", ["harness", "main-file", "main-deferred"])
def test_a_run_that_starts_as_afl_fuzz_is_killed_does_not_outlive_it(tmp_path, kind):
    latecomer = tmp_path / "latecomer"
    campaign = ObservedCampaign(tmp_path, kind, "always_hangs", {"LATECOMER": latecomer},
                                [TARGETS / "latecomer.c"])
    with campaign.running("-t", 900_000) as fuzzer:
        wait_for(lambda: latecomer.exists() and latecomer.read_text())
        fuzzer.kill()
    remove_shared_memory_made_by(fuzzer.pid)
    run_id = int(latecomer.read_text())
    try:
        wait_for(lambda: has_ended(run_id))
    except AssertionError:
        os.kill(run_id, signal.SIGKILL)
        raise
