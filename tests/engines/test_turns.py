"""What every engine must do, with the real fuzzer."""

import os
import time

import pytest

from engines.instances import (
    CORES, CRASH, DOUBLE_FREE, HANG, LEAK, SEED, Driver, contents_of, instance, mark, wait_for)
from harness.leftovers import has_ended, segments_made_by, stat_fields

ENGINES = ["adarare", "aflpp", "cmplog", "darwin", "honggfuzz", "laf", "libfuzzer", "mopt",
           "radamsa"]


def cpu_ticks(pids):
    return sum(sum(map(int, stat_fields(pid)[11:15])) for pid in pids)


def until_found(fuzzer):
    finds = []

    def has_found():
        fuzzer.fuzz_for(0.1)
        fuzzer.park()
        finds.extend(fuzzer.collect()["finds"])
        fuzzer.start()
        return any(find[:1] > b"\x80" or b"\0" <= find[:1] < b" " for find in finds)
    wait_for(has_found)
    return finds


@pytest.mark.parametrize("engine", ENGINES)
def test_finds_imports_and_crashes(tmp_path, engine):
    dictionary = tmp_path / "odd.dict"
    dictionary.write_bytes(b'\xef\xbb\xbfword="tab\there"\r\n')
    with instance(tmp_path, engine, dictionaries=[dictionary]) as fuzzer:
        fuzzer.start(SEED)
        assert SEED not in until_found(fuzzer)

        marks = []
        for turn in range(2):
            fuzzer.park()
            batch = [mark(10 * turn + number) for number in range(5)]
            marks += batch
            fuzzer.start(*batch, core=CORES[turn % len(CORES)])
            fuzzer.until(lambda _: set(fuzzer.marks_run()) >= set(marks))
        fuzzer.park()
        assert sorted(fuzzer.marks_run()) == sorted(marks)
        for pid in fuzzer.processes():
            assert os.sched_getaffinity(pid) == {CORES[1 % len(CORES)]}

        fuzzer.start(CRASH)
        assert fuzzer.until_saved("crashes")[0].startswith(CRASH)
        fuzzer.fuzz_for(0.05)
        status = fuzzer.park()
        assert engine == "honggfuzz" or status["executions"] > len(marks)
        fuzzer.collect()
        assert fuzzer.collect() == {"finds": [], "crashes": [], "hangs": []}


@pytest.mark.parametrize("engine", ["aflpp", "libfuzzer"])
def test_parking_costs_nothing_and_makes_no_hang(tmp_path, engine):
    # Nearly all of the time is spent inside the target, so that is where a signal finds it.
    with instance(tmp_path, engine, {"WITNESS_DELAY_US": 5000}) as fuzzer:
        fuzzer.start(SEED)
        fuzzer.fuzz_for(0.1)
        before = fuzzer.park()
        pids = fuzzer.processes()
        ticks = cpu_ticks(pids)
        time.sleep(2.2)
        assert cpu_ticks(pids) <= ticks + 1  # the warden's
        assert fuzzer.ask("poll") == before

        fuzzer.start()
        assert fuzzer.ask("poll")["seconds"] < before["seconds"] + 2
        fuzzer.fuzz_for(1.2)
        fuzzer.park()
        assert fuzzer.processes()[:2] == pids[:2]
        assert fuzzer.collect()["hangs"] == []

        fuzzer.start(HANG)
        assert fuzzer.until_saved("hangs") == [HANG]
        fuzzer.fuzz_for(0.05)


@pytest.mark.parametrize("engine,flags", [
    pytest.param("aflpp", ["-fsanitize=address"], id="aflpp-asan"),
    pytest.param("libfuzzer", ["-fsanitize=address"], id="libfuzzer-asan"),
])
def test_a_leak_is_stopped_and_is_no_crash(tmp_path, engine, flags):
    with instance(tmp_path, engine, flags=flags, memory_mb=250, timeout_ms=60000) as fuzzer:
        fuzzer.start(SEED)
        fuzzer.until_state("running")
        fuzzer.park()
        fuzzer.start(LEAK)
        assert fuzzer.until_saved("hangs") == [LEAK]
        fuzzer.fuzz_for(0.05)
        fuzzer.park()
        assert fuzzer.collect()["crashes"] == []


@pytest.mark.parametrize("engine", ["cmplog", "libfuzzer", "honggfuzz"])
def test_sigkill_leaves_nothing_behind_and_loses_nothing(tmp_path, engine):
    with instance(tmp_path, engine) as fuzzer:
        fuzzer.start(SEED)
        finds = until_found(fuzzer)
        fuzzer.park()
        pids = fuzzer.processes()
        assert len(pids) >= 2
        assert engine != "cmplog" or segments_made_by(pids)
        fuzzer.process.kill()
    wait_for(lambda: all(map(has_ended, pids)))
    assert segments_made_by(pids) == []
    with Driver(tmp_path) as later:
        salvaged = contents_of(later.ask("salvage", folder=fuzzer.folder))["finds"]
    # A find may have been trimmed since.
    assert salvaged and SEED not in salvaged and (engine != "cmplog" or len(salvaged) >= len(finds))


def test_libfuzzer_goes_on_after_each_crash(tmp_path):
    with instance(tmp_path, "libfuzzer", {"WITNESS_CRASH_ON_HIGH_BYTE": 1}) as fuzzer:
        fuzzer.start(SEED, CRASH, DOUBLE_FREE)
        fuzzer.until(lambda _: len(list(fuzzer.folder.glob("crash-*"))) > 5)
        fuzzer.park()
        crashes = fuzzer.collect()["crashes"]
        assert {crash for crash in crashes if crash[0] <= 0xc0} == {CRASH, DOUBLE_FREE}
