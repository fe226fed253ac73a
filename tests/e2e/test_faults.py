"""Whatever happens to the machine or to our files, fuzzing goes on and the record stays whole."""

import contextlib
import json
import os
import random
import resource
import signal
import time
from pathlib import Path

import pytest

from harness.campaigns import (TARGETS, Campaign, at_least, build, complaints,
                               expression_campaign)
from harness.leftovers import kill_outright
from harness.programs import ADARARE, LIBRARY, WRAPPER, run
from harness.reference_controller import assert_recomputes

KILLS = 100 if os.environ.get("ADARARE_TEST_LONG") else 6
DAY = 24 * 3600


def assert_tools_read(campaign):
    """Returns what `adarare status` says."""
    assert_recomputes(campaign)
    run(ADARARE, "audit", campaign.out)
    run(ADARARE, "report", campaign.out, cwd=campaign.out)
    return json.loads(run(ADARARE, "status", "--json", campaign.out).stdout)


def wait_for_more_rows(campaign, process):
    campaign.wait_until(at_least(len(campaign.rows()) + 3), process)


@contextlib.contextmanager
def stopped(process):
    process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WNOWAIT)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


def inputs_in(folder):
    return {file.read_bytes() for file in folder.glob("id*")}


def kill_unless_afl_would_lose_finds(process, aside, finds):
    """A resume moves the queue aside, links it back and deletes `aside`. The next one trusts any
    `aside` that it sees, even one that is half deleted."""
    with stopped(process):
        if not aside.exists() or inputs_in(aside) >= finds:
            kill_outright(process)
    return process.returncode is not None


def test_kills_at_random_moments_lose_no_window_and_no_find(tmp_path):
    # It never crashes: afl-fuzz cannot set `crashes/` aside twice in one second.
    target = build(tmp_path, "expression", compiler=WRAPPER)
    # Finds are told by their contents, which trimming would change.
    campaign = Campaign(tmp_path, target, [b"(1+2)*34"], {"AFL_DISABLE_TRIM": 1})
    queue, aside = campaign.instance / "queue", campaign.instance / "_resume"
    chance = random.Random(1)
    kept, finds = [], set()
    for kill in range(KILLS):
        with campaign.running(resume=kill > 0) as process:
            during_start = kill % 3 == 1
            if not during_start:
                campaign.wait_until(at_least(len(kept) + 1), process)
            time.sleep(chance.uniform(0, 0.2))
            while not kill_unless_afl_would_lose_finds(process, aside, finds):
                time.sleep(0.01)
        assert campaign.rows()[:len(kept)] == kept
        queued = inputs_in(queue) | inputs_in(aside)
        assert queued >= finds
        kept, finds = campaign.rows(), queued - {b""}
    assert len(campaign.snapshot()["epochs"]) == 1
    assert_recomputes(campaign)


@pytest.mark.parametrize("damage", [
    pytest.param(lambda data: data[:len(data) // 2], id="truncated"),
    pytest.param(lambda data: data[:40] + bytes([data[40] ^ 1]) + data[41:], id="corrupt"),
    pytest.param(lambda data: data[:8] + b"\x63" + data[9:], id="newer"),
])
def test_a_bad_checkpoint_is_set_aside_and_the_model_carried_on(tmp_path, damage):
    campaign = expression_campaign(tmp_path)
    windows = len(campaign.fuzz_until(at_least(3)))
    checkpoint = campaign.instance / ".adarare_state"
    damaged = damage(checkpoint.read_bytes())
    checkpoint.write_bytes(damaged)
    assert "It is kept as .adarare_state.aside.1" in campaign.fuzz("-E", 1, resume=True).stderr
    assert (campaign.instance / ".adarare_state.aside.1").read_bytes() == damaged
    campaign.fuzz_until(at_least(windows + 3), resume=True)
    assert len(campaign.snapshot()["epochs"]) == 1
    assert_recomputes(campaign)


@pytest.mark.parametrize("obstacle, reason", [("/dev/full", "No space left"),
                                              (".", "Is a directory")], ids=["full", "unwritable"])
def test_a_log_that_cannot_be_written_costs_one_warning_and_no_row(tmp_path, obstacle, reason):
    campaign = expression_campaign(tmp_path)
    printed, away = tmp_path / "stderr", tmp_path / "away"
    with printed.open("w") as errors, campaign.running(stderr=errors) as process:
        campaign.wait_until(at_least(3), process)
        with stopped(process):
            campaign.log.rename(away)
            campaign.log.symlink_to(obstacle)
        while reason not in printed.read_text():
            assert process.poll() is None
            time.sleep(0.1)
        time.sleep(0.5)
        away.replace(campaign.log)
        wait_for_more_rows(campaign, process)
    assert len(complaints(printed.read_text())) == 1
    assert_recomputes(campaign)


def test_room_that_runs_out_within_a_row(tmp_path):
    campaign = expression_campaign(tmp_path)
    printed = tmp_path / "stderr"
    # afl-fuzz inherits that Python ignores SIGXFSZ, so a write fails as on a full disk.
    with printed.open("w") as errors, campaign.running(
            "-G", 64, stderr=errors, restore_signals=False) as process:
        campaign.wait_until(at_least(20), process)
        usual = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        with stopped(process):
            whole = campaign.log.read_bytes()
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (len(whole) + 100, usual[1]))
        while "File too large" not in printed.read_text():
            assert process.poll() is None
            time.sleep(0.1)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, usual)
        wait_for_more_rows(campaign, process)
    assert len(complaints(printed.read_text())) == 1
    assert campaign.log.read_bytes().startswith(whole)
    assert_recomputes(campaign)


def test_a_checkpoint_that_cannot_be_written_leaves_the_last_one(tmp_path):
    campaign = expression_campaign(tmp_path)
    campaign.fuzz_until(at_least(3))
    checkpoint, draft = (campaign.instance / f".adarare_state{end}" for end in ("", ".new"))
    last = checkpoint.read_bytes()
    draft.mkdir()
    assert len(complaints(campaign.fuzz("-V", 2, resume=True).stderr)) == 1
    assert checkpoint.read_bytes() == last
    draft.rmdir()
    campaign.fuzz_until(at_least(len(campaign.rows()) + 3), resume=True)
    assert len(campaign.snapshot()["epochs"]) == 1
    assert_recomputes(campaign)


def test_a_machine_that_sleeps(tmp_path):
    campaign = expression_campaign(tmp_path)
    with campaign.running() as process:
        campaign.wait_until(at_least(3), process)
        with stopped(process):
            time.sleep(2)
        wait_for_more_rows(campaign, process)
    assert max(row["time_sec"] for row in campaign.rows()) >= 2
    assert_tools_read(campaign)


def numbers_in(value):
    if isinstance(value, (dict, list)):
        parts = value.values() if isinstance(value, dict) else value
        return [number for part in parts for number in numbers_in(part)]
    return [value] if isinstance(value, (int, float)) else []


def test_a_clock_that_jumps(tmp_path):
    faketime = next(Path("/usr/lib").glob("*/faketime/libfaketime.so.1"), None)
    if faketime is None:
        pytest.skip("libfaketime is not installed")
    campaign = expression_campaign(tmp_path)
    offset = tmp_path / "offset"

    def set_clock(days):
        (tmp_path / "draft").write_text(f"{days * DAY:+}")
        (tmp_path / "draft").replace(offset)

    set_clock(0)
    with campaign.running(env={"LD_PRELOAD": faketime, "FAKETIME_TIMESTAMP_FILE": offset,
                               "FAKETIME_NO_CACHE": 1, "DONT_FAKE_MONOTONIC": 1}) as process:
        for days in (400, -400, 1):
            wait_for_more_rows(campaign, process)
            set_clock(days)
        wait_for_more_rows(campaign, process)
    rows = campaign.rows()
    assert {round((row["ts_ms"] - rows[0]["ts_ms"]) / 1000 / DAY) for row in rows} == {
        0, 400, -400, 1}
    assert all(0.05 <= row["time_sec"] < DAY for row in rows)
    assert min(numbers_in(assert_tools_read(campaign))) >= 0


def test_odd_paths_and_a_decimal_comma(tmp_path):
    if not Path("/usr/share/i18n/locales/de_DE").exists():
        pytest.skip("the package locales is not installed")
    run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE")
    run("cc", "-shared", "-fPIC", TARGETS / "localising_mutator.c", "-o", tmp_path / "first.so")
    folder = tmp_path / "my runs, größer; 日本"
    campaign = Campaign(folder, build(folder, "expression", compiler=WRAPPER), [b"(1+2)*34"], {
        "LOCPATH": tmp_path, "LC_ALL": "de_DE", "AFL_ADARARE_ALPHA": "0.75",
        "AFL_CUSTOM_MUTATOR_LIBRARY": f"{tmp_path}/first.so;{LIBRARY}"})
    windows = len(campaign.fuzz_until(at_least(5)))
    campaign.fuzz_until(at_least(windows + 5), resume=True)
    [epoch] = campaign.snapshot()["epochs"]
    assert epoch["settings"]["AFL_ADARARE_ALPHA"]["value"] == 0.75
    assert_tools_read(campaign)
