"""Real fuzzers, side by side."""

import re
import shutil
import signal
from pathlib import Path

import pytest

from engines.instances import (
    FAMILIES, HANG, KEY, SEED, SLOW, TARGETS as WITNESS, build, mark, wait_for)
from ensemble.ensembles import Ensemble
from harness.leftovers import descendants, has_ended, segments_made_by
from harness.programs import afl_tool, run


def test_a_find_reaches_every_other_instance_once_earns_once_and_no_pause_is_a_hang(tmp_path):
    target = build(tmp_path, ["context", "plain", "libfuzzer"])
    # Nothing but the key covers anything new, and most of the time is spent inside an execution.
    ensemble = Ensemble(tmp_path, target, env={"WITNESS_FLAT": 1, "WITNESS_DELAY_US": 2000})
    fuzzers = [ensemble.describe(f"my_{name}", f"BASED_ON={name}",
                                 "ENV_WITNESS_JOURNAL={folder}/journal")
               for name in ("adarare", "aflpp", "libfuzzer")]
    engines = ",".join([*fuzzers, ensemble.courier()])

    def journals():
        return [file.read_bytes() for file in ensemble.out.glob("instances/my_*/journal")]

    # Each instance is parked for 1.5 s at a time, and an execution may take 1 s.
    with ensemble.running("--engines", engines, "--scheduler", "equal", "--turn", 0.5, "-t", 1000):
        ensemble.until_turns(3)
        ensemble.post(mark(1))
        ensemble.post(KEY)
        ensemble.until(lambda: len(journals()) == 3 and KEY in ensemble.stored("corpus"))
        ensemble.until_turns(len(ensemble.turns()) + 8)

    assert journals() == [mark(1)] * 3
    turns = ensemble.turns()
    corpus = ensemble.inputs("corpus")
    for name in {turn["instance"] for turn in turns}:
        handed = 0
        for turn in (turn for turn in turns if turn["instance"] == name):
            handed += turn["imports"]
            assert handed == sum(row["instance"] != name and row["dispatch"] < turn["dispatch"]
                                 for row in corpus), turn
    assert [turn["engine"] for turn in turns if turn["raw_reward"] > 0] == ["courier"]
    assert not ensemble.stored("hangs") and not ensemble.stored("crashes")
    assert len(list(ensemble.out.glob("instances/*"))) == 4, ensemble.output()


def afl_timeouts(ensemble):
    return [int(re.search(r"exec_timeout *: (\d+)", stats.read_text())[1])
            for stats in sorted(ensemble.out.glob("instances/*/afl/default/fuzzer_stats"))]


def test_afl_fuzz_chooses_a_timeout_that_suits_every_seed_unless_given_one(tmp_path):
    seeds = [b"%d" % number for number in range(30)]
    ensemble = Ensemble(tmp_path, build(tmp_path, ["plain"]), seeds=seeds)
    (ensemble.seeds / "the last").write_bytes(SLOW)
    for options in ([], [], ["-t", 777]):
        with ensemble.running("--engines", "aflpp", "--turn", 0.1, *options):
            ensemble.until_turns(len(ensemble.turns()) + 1)
    first, resumed, given = afl_timeouts(ensemble)
    assert 200 < first < 1000 and 200 < resumed < 1000 and given == 777


def test_an_input_over_that_timeout_is_no_hang(tmp_path):
    ensemble = Ensemble(tmp_path, build(tmp_path, ["plain"]))
    with ensemble.running("--engines", f"aflpp,{ensemble.courier()}", "--turn", 0.3,
                          "--scheduler", "equal"):
        ensemble.until_turns(1)
        ensemble.post(SLOW)
        ensemble.until(lambda: SLOW in ensemble.stored("corpus"))
        ensemble.post(mark(1))
        ensemble.until((tmp_path / "journal").exists)
        ensemble.until_turns(len(ensemble.turns()) + 4)
    assert afl_timeouts(ensemble)[0] < 1000 and not ensemble.stored("hangs")


def test_a_seed_that_hangs_only_on_an_engines_own_build_is_skipped(tmp_path):
    target = build(tmp_path, ["laf"])
    target.unlink()
    run(afl_tool("afl-clang-lto"), WITNESS / "file_reader.c", "-o", target)
    ensemble = Ensemble(tmp_path, target, seeds=[SEED, HANG])
    with ensemble.running("--engines", "laf", "--turn", 0.1):
        ensemble.until_turns(1)
    assert afl_timeouts(ensemble) == [1000] and "failed" not in ensemble.output()


@pytest.mark.parametrize("engine,lines", [
    ("honggfuzz", []), ("libfuzzer", ["OPTIONS=-max_len={max_size}"])])
def test_an_engine_with_a_largest_size_runs_larger_imports(tmp_path, engine, lines):
    ensemble = Ensemble(tmp_path, build(tmp_path, [engine]))
    fuzzer = ensemble.describe("sized", f"BASED_ON={engine}", *lines)
    journal = tmp_path / "journal"
    journal.touch()
    with ensemble.running("--engines", f"{fuzzer},{ensemble.courier()}", "--turn", 0.3,
                          "--scheduler", "equal"):
        ensemble.until_turns(1)
        # The first two each need a new instance. The last is cut for the one that is there.
        for number, size in enumerate([20_000, 1 << 20, 2 << 20]):
            large = mark(number).ljust(size, b".")
            ensemble.post(large)
            ensemble.until(lambda: large[:1 << 20] in journal.read_bytes())
    assert "failed" not in ensemble.output()
    assert len(list(ensemble.out.glob("instances/sized-*"))) == 3


def test_a_crash_from_any_engine_is_stored(tmp_path):
    engines = ["adarare", "aflpp", "cmplog", "darwin", "laf", "libfuzzer", "mopt"]
    if shutil.which("honggfuzz") and shutil.which("hfuzz-clang"):
        engines.append("honggfuzz")
    target = build(tmp_path, {family for engine in engines for family in FAMILIES.get(engine, [])})
    for engine in engines:
        ensemble = Ensemble(tmp_path / engine, target, env={"WITNESS_CRASH_ON_HIGH_BYTE": 1})
        with ensemble.running("--engines", engine, "--turn", 0.2):
            ensemble.until(lambda: ensemble.inputs("crashes"))
        assert {row["engine"] for row in ensemble.inputs("crashes")} == {engine}
        assert all(crash[0] > 0xc0 for crash in ensemble.stored("crashes"))
        assert sum(turn["crashes"] for turn in ensemble.turns()) == len(ensemble.stored("crashes"))


def test_a_kill_leaves_nothing_running_and_a_rerun_loses_nothing(tmp_path):
    ensemble = Ensemble(tmp_path, build(tmp_path, ["plain", "libfuzzer"]),
                        env={"WITNESS_CRASH_ON_HIGH_BYTE": 1, "WITNESS_DELAY_US": 200})
    options = ("-j", 2, "--engines", "aflpp,libfuzzer")

    def written(pattern):
        return {file.read_bytes() for file in ensemble.out.glob(f"instances/{pattern}")} - {b""}

    def finds():
        return written("*/afl/default/queue/id:*,src:*") | written("libfuzzer-*/imports/[0-9a-f]*")

    def crashes():
        return written("*/afl/default/crashes/id:*") | written("*/crash-*")

    def kill_after(condition, *more):
        with ensemble.running(*options, *more, stop=signal.SIGKILL) as process:
            ensemble.until(condition)
            pids = descendants(process.pid)
            assert segments_made_by(pids) and segments_made_by([process.pid])
        wait_for(lambda: all(map(has_ended, pids)))
        # A process that started after the listing may take a moment longer.
        wait_for(lambda: not segments_made_by([process.pid, *pids])
                 and not any(str(tmp_path).encode() in command_of(pid) for pid in descendants(1)))

    # The first turns never end, so all that they find is still with the engines.
    kill_after(lambda: list(ensemble.out.glob("instances/*/afl/default/crashes/id:*"))
               and len(list(ensemble.out.glob("instances/*/afl/default/queue/id:*"))) >= 3)
    assert ensemble.stored("corpus") == {SEED} and ensemble.manifest()["ending"] == ""
    found, crashed = finds(), crashes()

    kill_after(lambda: len(ensemble.turns()) >= 4, "--turn", 0.2)
    assert found and found <= ensemble.stored("corpus")
    assert crashed and crashed <= ensemble.stored("crashes")
    assert "aflpp" in {row["engine"] for row in ensemble.inputs("corpus") if row["dispatch"] == 0}

    before, corpus = ensemble.turns(), ensemble.stored("corpus")
    with ensemble.running(*options, "--turn", 0.2):
        ensemble.until_turns(len(before) + 2)
    turns = ensemble.turns()
    assert turns[:len(before)] == before and corpus <= ensemble.stored("corpus")
    assert [turn["turn"] for turn in turns] == list(range(1, len(turns) + 1))
    assert turns[len(before)]["start_ms"] >= before[-1]["end_ms"]


def command_of(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    except OSError:
        return b""
