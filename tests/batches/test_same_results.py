"""Batches change how fast inputs run, and not what afl-fuzz saves."""

import itertools
import random

import pytest

from batches.observed import KINDS, TARGETS, ObservedCampaign, build, in_a_loop_and_through_main
from harness.campaigns import ONLY, Campaign, on_both_hosts, plateau_stages, total
from harness.programs import BUILD, SOURCE, WRAPPER_CXX, afl_tool, run

TIMEOUT_MS = 250


def fixed_list():
    chance = random.Random(14)
    inputs = ["".join(chance.choices("abcxyz", k=chance.randint(1, 12))) for _ in range(700)]
    for odd in ["!", "a!", "x?", "x?", "ab?", "!", "b.", "xx.", "x~", "x~", "ab~", "bb!"]:
        inputs.insert(chance.randrange(len(inputs)), odd)
    return inputs


def saved_by_afl_fuzz(folder, target, arguments, inputs):
    """What a plain afl-fuzz makes of exactly these inputs."""
    campaign = Campaign(folder, target, [b"x"])
    (folder / "list").write_text("".join(f"{line}\n" for line in inputs))
    run("cc", "-shared", "-fPIC", TARGETS / "list_mutator.c", "-o", folder / "list.so")
    run(afl_tool("afl-fuzz"), "-i", campaign.seeds, "-o", campaign.out, "-t", TIMEOUT_MS,
        "--", target, *arguments, env={
            "AFL_CUSTOM_MUTATOR_LIBRARY": folder / "list.so", "INPUT_LIST": folder / "list",
            "AFL_HANG_TMOUT": TIMEOUT_MS, **dict.fromkeys([
                "AFL_CUSTOM_MUTATOR_ONLY", "AFL_DISABLE_TRIM", "AFL_NO_AFFINITY", "AFL_NO_UI",
                "AFL_SKIP_CPUFREQ", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"], 1),
            **({"AFL_FRAMESHIFT_DISABLE": 1}
               if b"AFL_FRAMESHIFT_DISABLE" in afl_tool("afl-fuzz").read_bytes() else {})})
    return {name: [path.read_text() for path in sorted(campaign.instance.glob(f"{name}/id:*"))]
            for name in ("queue", "crashes", "hangs")}


@pytest.mark.parametrize("kind", KINDS)
def test_a_fixed_list_gives_the_same_finds_crashes_and_hangs(tmp_path, kind):
    target, arguments = build(tmp_path, kind, TARGETS / "letters.c"), KINDS[kind][1]
    inputs = fixed_list()
    *lines, totals = run(BUILD / "tests/batch_driver", tmp_path / "scratch", TIMEOUT_MS, target,
                         *arguments, input="\n".join(inputs)).stdout.splitlines()
    in_batch, alone, is_handed_over = zip(*map(str.split, lines))
    expected = tuple("hang" if "~" in line else "crash" if {"!", "?"} & set(line) else "ok"
                     for line in inputs)
    assert in_batch == alone == expected
    round_trips, allocations = map(int, totals.split())
    assert round_trips < len(inputs) / 8 and allocations == 0

    handed_over = [line for line, flag in zip(inputs, is_handed_over) if flag == "1"]
    assert len(handed_over) < len(inputs) / 10
    saved = saved_by_afl_fuzz(tmp_path / "all", target, arguments, inputs)
    assert saved == saved_by_afl_fuzz(tmp_path / "few", target, arguments, handed_over)
    assert len(saved["queue"]) > 10 and len(saved["crashes"]) >= 3 and len(saved["hangs"]) >= 1


def test_a_slow_run_is_cut_short_unless_it_has_a_new_edge(tmp_path):
    target = build(tmp_path, "harness", TARGETS / "letters.c")
    *lines, _ = run(BUILD / "tests/batch_driver", tmp_path / "scratch", 60_000, target,
                    input="xx_\nxx_\nxx\nxa_", env={"LIMIT_MS": 300}).stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["ok", "hang", "ok", "ok"]
    assert lines[1] == "hang ok 0"


@on_both_hosts
@in_a_loop_and_through_main
def test_a_crash_that_only_our_copy_has_is_never_saved(tmp_path, host, kind):
    campaign = ObservedCampaign(tmp_path, kind, "aborts_in_batches")
    campaign.fuzz_until(lambda rows: campaign.observations()[1].runs > 20000
                        or campaign.tally()["state"] != "on")
    assert campaign.observations()[1].runs > 0 and campaign.saved("crashes") == []


@on_both_hosts
def test_a_program_that_leaves_state_behind_shows_its_one_bug(tmp_path, host):
    run(WRAPPER_CXX, "-std=c++17", "-O1", "-D_GLIBCXX_USE_CXX11_ABI=0", TARGETS / "untidy.cpp",
        "-o", tmp_path / "untidy")
    campaign = Campaign(tmp_path, tmp_path / "untidy", [b"word"], arguments=["-v", "@@"])
    campaign.fuzz_until(lambda rows: rows[-1]["crashes"] > 0 and total(rows, "execs") > 10000)
    assert campaign.tally()["state"] == "on"
    assert {path.read_bytes().split()[0][:4]
            for path in campaign.instance.glob("crashes/id:*")} == {b"boom"}


def test_what_comes_before_the_input_is_not_run_again(tmp_path):
    campaign = ObservedCampaign(tmp_path, "main-file", flags=["-Wl,--wrap=fopen"])
    theirs, ours = campaign.fuzz_in_batches(5000)
    assert theirs.openings >= theirs.runs and 0 < ours.openings < ours.runs / 10


@on_both_hosts
@pytest.mark.parametrize("kind", ["harness", "loop-stdin", "main-file"])
def test_the_solver_opens_the_locks_in_batches(tmp_path, host, kind):
    target = build(tmp_path, kind, SOURCE / "tests/search/targets/locks.c")
    campaign = Campaign(tmp_path, target, [bytes(64)], arguments=KINDS[kind][1])
    campaign.fuzz(env={"AFL_BENCH_UNTIL_CRASH": 1, **plateau_stages()})
    [crash] = campaign.instance.glob("crashes/id:*")
    assert "op:search-solver" in crash.name and campaign.tally()["state"] == "on"


def test_coverage_that_starts_switched_off(tmp_path):
    target = build(tmp_path, "main-stdin", TARGETS / "selective.c")
    campaign = Campaign(tmp_path, target, [b"????"], ONLY)
    campaign.fuzz("-V", 120, env={"AFL_BENCH_UNTIL_CRASH": 1, "AFL_ADARARE_SOLVER": 0})
    assert campaign.stats()["saved_crashes"] == "1"
    assert campaign.tally()["state"] == "on"


@on_both_hosts
def test_afl_fuzz_may_not_keep_batches_waiting_while_it_trims(tmp_path, host):
    # To trim this seed would take a thousand runs of 0.2 s, and remove nothing.
    target = build(tmp_path, "harness", TARGETS / "needle.c", "-DWHOLE=100000")
    campaign = Campaign(tmp_path, target, [b"x" * 100000])
    with campaign.running("-t", 5000) as fuzzer:
        campaign.wait_until(lambda rows: total(rows, "stage_havoc_execs") > 0, fuzzer)
    before = itertools.takewhile(lambda row: row["stage_havoc_execs"] == 0, campaign.rows())
    assert sum(row["time_sec"] > 0.2 for row in before) < 100
    assert next(campaign.instance.glob("queue/id:000000*")).stat().st_size == 100000


@on_both_hosts
def test_the_finds_of_a_large_seed_are_cut_down(tmp_path, host):
    target = build(tmp_path, "harness", TARGETS / "needle.c")
    campaign = Campaign(tmp_path, target, [b"x" * (1 << 20)], {"AFL_DISABLE_TRIM": 1})
    campaign.fuzz_until(lambda rows: total(rows, "stage_havoc_finds") >= 10)
    sizes = sorted(path.stat().st_size for path in campaign.instance.glob("queue/*op:search-*"))
    # A find whose news is the count of the loop over its bytes cannot shrink, and most may be so.
    assert sizes[2] <= 16 << 10
