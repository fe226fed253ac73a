"""Starting, stopping, and what the user is told."""

import codecs
import json
import os
import pty
import re
import select
import shutil
import signal
import subprocess

import pytest

from engines.instances import CORES, HANG, KEY, SEED, build, wait_for
from ensemble.ensembles import Ensemble
from harness.leftovers import descendants
from harness.programs import ADARARE, run


def idle_ensemble(folder):
    """Needs no compiler, and the options that make it run."""
    ensemble = Ensemble(folder, "/bin/cat")
    return ensemble, ("--engines", ensemble.courier(), "--turn", 0.05)


def test_bad_arguments_are_named_and_leave_no_folder(tmp_path):
    ensemble = Ensemble(tmp_path, "/bin/cat")
    usual = {"-i": ensemble.seeds, "-o": ensemble.out, "--engines": ensemble.courier()}
    for change, words in [
            ({"-j": 0}, "-j is 0; give from 1 to"),
            ({"-j": "many"}, "-j"),
            ({"--turn": "nan"}, "--turn is nan"),
            ({"-V": -5}, "-V is -5"),
            ({"-t": 0}, "-t is 0"),
            ({"-j": 3, "--max-instances": 2}, "each of the 3 workers needs one"),
            ({"--scheduler": "best"}, "choose one of carol, phase"),
            ({"--reward": "fame"}, "choose one of coverage_interval"),
            ({"--scheduler": "equal", "--ablate": "linear"}, "carol scheduler only"),
            ({"--engines": "afl"}, "aflpp"),
            ({"--engines": "aflpp"}, "no engine can fuzz /bin/cat"),
            ({"-x": tmp_path / "absent"}, "absent"),
            ({"-i": tmp_path / "absent"}, "cannot read the seeds"),
            ({"-i": "-"}, "holds no campaign to resume"),
            ({"-o": ensemble.seeds / "0"}, "cannot create the folder"),
            ({"-o": ensemble.seeds}, "is not an ensemble's folder")]:
        options = [word for pair in {**usual, **change}.items() for word in pair]
        result = run(ADARARE, "ensemble", *options, "--", "/bin/cat", check=False, timeout=60)
        assert result.returncode in (1, 2) and words in result.stderr, (change, result.stderr)
    for target, words in [([], "TARGET"), (["--", tmp_path / "absent"], "there is no program")]:
        assert words in run(ADARARE, "ensemble", "-o", ensemble.out, *target, check=False).stderr
    assert not ensemble.out.exists() and os.listdir(ensemble.seeds) == ["0"]


def test_a_folder_takes_one_ensemble_and_one_campaign(tmp_path):
    ensemble, options = idle_ensemble(tmp_path)
    with ensemble.running(*options) as process:
        ensemble.until_turns(1)
        assert f"(process {process.pid}) is already" in ensemble.run(*options, check=False).stderr
    before = ensemble.manifest()
    result = ensemble.run(*options, "--reward", "rarity_density", check=False)
    assert "was run with --reward coverage_interval" in result.stderr
    ensemble.target = ["/bin/ls"]
    assert "is a campaign on cat" in ensemble.run(*options, check=False).stderr
    assert ensemble.manifest() == before


def test_a_campaign_killed_in_its_first_turn_keeps_its_folder(tmp_path):
    ensemble = Ensemble(tmp_path, "/bin/cat")
    options = ("--engines", ensemble.courier())
    with ensemble.running(*options, stop=signal.SIGKILL):
        ensemble.until(lambda: list(ensemble.out.glob("instances/*")))
    assert not ensemble.turns()
    ensemble.target = ["/bin/ls"]
    assert "is a campaign on cat" in ensemble.run(*options, "-V", 0.1, check=False).stderr


def test_linked_seed_folders_are_followed_once(tmp_path):
    ensemble, options = idle_ensemble(tmp_path)
    more = tmp_path / "more"
    more.mkdir()
    ensemble.out.mkdir()
    (more / "seed").write_bytes(b"linked")
    for link, place in [(ensemble.seeds / "more", more), (more / "back", ensemble.seeds),
                        (more / "here", "."), (more / "loop", "loop"),
                        (more / "out", ensemble.out)]:
        link.symlink_to(place)
    for _ in range(2):  # The second time, the output folder has files.
        with ensemble.running(*options):
            ensemble.until_turns(len(ensemble.turns()) + 1)
        assert ensemble.stored("corpus") == {SEED, b"linked"}
        (ensemble.out / "notes").write_text("no seed")


def test_nothing_is_written_through_a_link_in_the_folder(tmp_path):
    ensemble, options = idle_ensemble(tmp_path)
    notes = tmp_path / "notes"
    notes.write_text("mine")
    ensemble.out.mkdir()
    for name in ("decisions.csv.new", "inputs.csv.new", "edges.csv.new", "draft"):
        (ensemble.out / f".carol_{name}").symlink_to(notes)
    with ensemble.running(*options):
        ensemble.until_turns(1)
    assert notes.read_text() == "mine" and ensemble.stored("corpus") == {SEED}


def test_each_way_of_stopping_keeps_the_last_finds(tmp_path):
    ensemble = Ensemble(tmp_path, "/bin/cat", "[a,b]", "-j", "")
    options = ("--engines", ensemble.courier())
    for stop in (signal.SIGINT, signal.SIGTERM):
        with ensemble.running(*options, stop=stop):
            ensemble.post(stop.name.encode())
            ensemble.until(lambda: not os.listdir(ensemble.mailbox))
        assert stop.name.encode() in ensemble.stored("corpus")
        assert ensemble.manifest()["ending"] == "interrupted"
    assert ensemble.manifest()["arguments"] == ["[a,b]", "-j", ""]

    (ensemble.seeds / "later").write_bytes(b"a later seed")
    result = ensemble.run(*options, "--turn", 0.05, "--stop-after-idle", 0.2)
    assert "stopped: coverage has stalled" in result.stdout and "\x1b" not in result.stdout
    assert b"a later seed" in ensemble.stored("corpus")
    assert "stopped: the time is up" in ensemble.run(*options, "-V", 0.3).stdout


def test_the_clock_never_goes_back(tmp_path):
    ensemble = Ensemble(tmp_path, "/bin/cat")
    options = ("--engines", ensemble.scripted("late", "#!/bin/sh\nexec sleep 600\n"))
    with open(options[1], "a") as description:
        description.write("READY=never\n")  # So no turn is logged, however the run ends.
    shown = [0]

    def look():
        status = run(ADARARE, "status", "--json", ensemble.out, check=False).stdout
        shown.append(json.loads(status)["total"]["run_time_sec"] if status else 0)
        return shown[-1]

    for stop in (signal.SIGKILL, signal.SIGINT, signal.SIGINT):
        start = look()
        with ensemble.running(*options, stop=stop):
            ensemble.until(lambda: look() >= start + 1)
        assert ensemble.manifest()["runs"][-1]["start_ms"] == round(start * 1000)
    assert shown == sorted(shown) and not ensemble.turns()


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_inputs_reach_the_disk_before_their_table_and_a_failure_is_reported(tmp_path):
    ensemble, options = idle_ensemble(tmp_path)
    command = ensemble.command(*options, "--stop-after-idle", 0.1)
    calls = run("strace", "-y", "-e", "trace=fsync", *command).stderr
    synced = re.findall(r"fsync\(\d+<.*/(.*)>", calls)
    order = [".carol_inputs.csv.new", ensemble.inputs("corpus")[0]["name"], "corpus",
             ".carol_inputs.csv", ".carol_decisions.csv"]
    assert [name for name in synced if name in order] == order
    for call, file in [("fsync", "corpus"), ("close", ".carol_draft")]:
        (ensemble.seeds / call).write_text(call)
        result = run("strace", "-o", "/dev/null", "-P", ensemble.out / file,
                     "-e", f"inject={call}:error=EIO", *command, check=False)
        assert result.returncode == 1 and f"cannot write {ensemble.out}/corpus" in result.stderr


def test_a_resume_copes_with_what_a_power_cut_leaves(tmp_path):
    ensemble, options = idle_ensemble(tmp_path)
    with ensemble.running(*options, stop=signal.SIGKILL):
        ensemble.post(b"lost")
        ensemble.until(lambda: any(turn["finds"] for turn in ensemble.turns()))
    turns = ensemble.turns()
    for pattern in ("corpus/*", "instances/*/places.json", ".carol_clock"):
        for file in ensemble.out.glob(pattern):
            file.write_bytes(b"")
    (ensemble.out / "crashes/0123456789abcdef").touch()
    for file in ensemble.out.glob(".carol_*.csv"):
        file.write_bytes(file.read_bytes() + bytes(100))
    with ensemble.running(*options):
        ensemble.until_turns(len(turns) + 1)
    assert ensemble.turns()[:len(turns)] == turns
    assert ensemble.stored("corpus") == {SEED} and len(ensemble.inputs("corpus")) == 1
    assert not ensemble.stored("crashes") and not ensemble.inputs("crashes")


def test_a_second_signal_ends_a_slow_stop_and_the_next_run_finishes_it(tmp_path):
    ensemble = Ensemble(tmp_path, build(tmp_path, ["plain"]))
    options = ("--engines", ensemble.courier())
    with ensemble.running(*options, "-t", 3_600_000) as process:
        ensemble.post(HANG)
        ensemble.until(lambda: not os.listdir(ensemble.mailbox))
        wait_for(lambda: process.send_signal(signal.SIGINT) or process.poll() is not None)
    assert not ensemble.stored("hangs")
    with ensemble.running(*options, "-t", 500):
        ensemble.until(lambda: ensemble.stored("hangs") == {HANG})


def test_it_outlives_the_reader_of_its_output(tmp_path):
    ensemble, options = idle_ensemble(tmp_path)
    with ensemble.running(*options, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        ensemble.until_turns(len(ensemble.turns()) + 3)


def test_an_engine_that_keeps_dying_is_retired_and_the_rest_go_on(tmp_path):
    ensemble = Ensemble(tmp_path, "/bin/cat")
    frail = ensemble.scripted("frail", "#!/bin/sh\necho out of luck\nexit 7\n")
    with ensemble.running("--engines", f"{frail},{ensemble.courier()}", "--turn", 0.3,
                          "--scheduler", "equal"):
        ensemble.until(lambda: "frail is retired" in ensemble.output())
        ensemble.until_turns(len(ensemble.turns()) + 2)
    assert ensemble.output().count("exited with status 7") == 3
    assert ensemble.turns()[-1]["engine"] == "courier"

    result = ensemble.run("--engines", frail, check=False)
    assert result.returncode == 1 and "no engine is left" in result.stderr


def test_it_keeps_to_its_cores(tmp_path):
    target = build(tmp_path, ["plain"])
    for number, (allowed, workers) in enumerate([(CORES, 1), (CORES[-1:], 2)]):
        ensemble = Ensemble(tmp_path / str(number), target, env={"WITNESS_DELAY_US": 1000})
        with ensemble.running("-j", workers, "--engines", "aflpp,mopt", "--turn", 0.1,
                              preexec_fn=lambda: os.sched_setaffinity(0, allowed)) as process:
            ensemble.until_turns(3)
            used = set()
            for pid in [process.pid, *descendants(process.pid)]:
                try:
                    used |= os.sched_getaffinity(pid)
                except ProcessLookupError:
                    pass
            assert len(used) == 1 and used <= set(allowed)


def test_every_dictionary_reaches_the_engines(tmp_path):
    ensemble = Ensemble(tmp_path, build(tmp_path, ["plain"]), seeds=[SEED[:8]])
    (tmp_path / "one").write_bytes(codecs.BOM_UTF8 + b'key = "%s"\r\n' % KEY[:8])
    (tmp_path / "two").mkdir()
    (tmp_path / "two/token").write_bytes(b"crash:Zw3%")
    with ensemble.running("--engines", "aflpp", "--turn", 0.3,
                          "-x", tmp_path / "one", "-x", tmp_path / "two"):
        ensemble.until(lambda: ensemble.stored("crashes")
                       and any(find.startswith(KEY[:8]) for find in ensemble.stored("corpus")))


def test_a_terminal_gets_a_table_that_is_redrawn_in_place(tmp_path):
    ensemble, options = idle_ensemble(tmp_path)
    ensemble.env["TERM"] = "xterm"
    screen, terminal = pty.openpty()
    shown = bytearray()

    def redrawn():
        while select.select([screen], [], [], 0)[0]:
            shown.extend(os.read(screen, 1 << 16))
        return shown.count(b"\x1b[3A\x1b[J") >= 2 and b"100.0%" in shown

    with ensemble.running(*options, stdout=terminal):
        ensemble.until(redrawn)
    assert re.search(rb"engine +share +turns +finds +edges +crashes\r\ncourier +100.0%", shown)
    assert b"reward 0.000" not in shown
