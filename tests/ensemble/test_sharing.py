"""Real fuzzers, side by side."""

import shutil
import signal
from pathlib import Path

from engines.instances import FAMILIES, KEY, SEED, build, mark, wait_for
from ensemble.ensembles import Ensemble
from harness.leftovers import descendants, segments_made_by, stat_fields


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
    with ensemble.running("--engines", engines, "--scheduler", "equal", "--turn", 0.5):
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
        wait_for(lambda: not any(fields and fields[0] != "Z" for fields in map(stat_fields, pids)))
        assert segments_made_by([process.pid, *pids]) == []
        assert not any(str(tmp_path).encode() in command_of(pid) for pid in descendants(1))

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
