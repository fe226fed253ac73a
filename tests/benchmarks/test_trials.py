"""The whole instrument, in real trials of a second on a target that a user added."""

import json
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness.leftovers import descendants, has_ended, segments_made_by, stat_fields
from harness.programs import BUILD, SOURCE, environment, run
from processes import KEEPER
from stages import stage_of

BENCH = SOURCE / "benchmarks/fuzzing/bench"
PAIR = ("--side", "aflpp", "--side", "adarare=adarare AFL_BANDIT_WINDOW_MS=100")


@pytest.fixture
def command(tmp_path):
    shutil.copy(Path(__file__).parent / "targets/ladder.c", tmp_path)
    (tmp_path / "seed").write_text("aaaa")
    (tmp_path / "toy.toml").write_text('format = 1\nsources = ["ladder.c"]\nseeds = ["seed"]\n')
    return [BENCH, "--build", BUILD, "--cache", tmp_path / "cache", "--out", tmp_path / "out",
            "--scratch", tmp_path / "scratch", "--targets", tmp_path / "toy.toml", "--seconds", "1",
            "--trials", "1"]


def trials_in(folder):
    return [json.loads(line) for line in (folder / "out/trials.jsonl").read_text().splitlines()]


def test_a_paired_trial_is_counted_resumed_and_reported(command, tmp_path):
    first = run(*command, *PAIR, "--brief")
    assert (first.stderr.count("compiling"), first.stderr.count("linking")) == (1, 2)
    earlier = trials_in(tmp_path)
    assert [trial["side"] for trial in earlier] == ["aflpp", "adarare"]
    for trial in earlier:
        assert trial["curve"] == sorted(trial["curve"])
        assert 0 < trial["curve"][0] < trial["edges"] <= trial["map_size"]
        assert trial["executions"] > trial["queue"] > 1
        assert trial["bugs"] == ["SIGABRT in LLVMFuzzerTestOneInput at ladder.c:10"]
        assert 0 <= trial["bug_seconds"][trial["bugs"][0]] < trial["wall_seconds"]
    peer, ours = earlier
    assert peer["stage_seconds"] is peer["edges_by_method"] is None
    assert sum(ours["edges_by_method"].values()) == ours["edges"] - ours["curve"][0]
    assert set(map(stage_of, ours["edges_by_method"])) <= set(ours["stage_seconds"])
    assert 0 < sum(ours["stage_seconds"].values()) < ours["wall_seconds"]

    refused = run(*command, "--side", "aflpp", "--side", "adarare=adarare -p fast", "--seconds", 2,
                  check=False)
    assert refused.returncode == 1
    assert "seconds was 1 and is now 2" in refused.stderr
    assert "sides.adarare.options was []" in refused.stderr

    with open(tmp_path / "out/trials.jsonl", "a") as file:
        file.write('{"format":1,"target":"cut sh')
    second = run(*command, *PAIR, "--trials", 2)
    assert "compiling" not in second.stderr and "linking" not in second.stderr
    assert trials_in(tmp_path)[:2] == earlier
    assert [(trial["side"], trial["trial"]) for trial in trials_in(tmp_path)[2:]] == [
        ("adarare", 2), ("aflpp", 2)]
    assert "too few to tell" in (tmp_path / "out/report.md").read_text()
    assert (tmp_path / "out/report.md").read_text().count("## The stages of") == 1
    assert (tmp_path / "out/coverage.png").read_bytes().startswith(b"\x89PNG")
    assert run(BENCH, "report", "--out", tmp_path / "out", "--brief").stdout == second.stdout
    assert not list((tmp_path / "scratch").iterdir())


def test_from_a_plateau_only_what_is_new_counts(command, tmp_path):
    command += ["--side", "adarare", "--plateau", tmp_path / "plateau"]
    assert "run `bench stall`" in run(*command, check=False).stderr
    assert "has not stalled yet" in run(*command, "stall").stderr
    assert "has not stalled yet" not in run(*command, "stall", "--trials", 10).stderr
    history = json.loads((tmp_path / "plateau/toy/plateau.json").read_text())
    assert history["gains"][0]["adarare"] > history["gains"][-1]["adarare"] == 0
    assert len(history["bugs"]) == len(list(tmp_path.glob("plateau/toy/corpus-*"))) == 1

    assert "new edges from the plateau" in run(*command).stdout
    [trial] = trials_in(tmp_path)
    assert trial["from_plateau"] and trial["curve"][0] == history["edges"] and trial["bugs"] == []
    assert trial["known_bugs"] == (trial["crashes"] > 0)
    assert "plateaus is missing" in run(*command[:-2], check=False).stderr


def test_kept_trials_are_the_first_round_of_a_plateau(command, tmp_path):
    command += ["--side", "adarare"]
    stall = [*command, "stall", "--plateau", tmp_path / "plateau", "--pool", tmp_path / "out"]
    run(*command, "--brief")
    assert "with --keep" in run(*stall, check=False).stderr

    run(*command, "--brief", "--keep", "--trials", 4)
    assert "the same --asan" in run(*stall, "--asan", check=False).stderr
    harness = (tmp_path / "ladder.c").read_text()
    (tmp_path / "ladder.c").write_text(harness + "int changed;\n")
    assert "another version of toy" in run(*stall, check=False).stderr
    (tmp_path / "ladder.c").write_text(harness)

    # Every trial climbs the whole ladder, so the records are made to differ.
    unkept, earlier, kept, later = trials = trials_in(tmp_path)
    unkept["edges"] += 1
    earlier["edges"] = later["edges"] = kept["edges"] - 1
    (tmp_path / "out/trials.jsonl").write_text("".join(json.dumps(each) + "\n" for each in trials))
    run(*stall)
    history = json.loads((tmp_path / "plateau/toy/plateau.json").read_text())
    assert history["gains"][0] == {"adarare": kept["edges"] - kept["curve"][0]}
    assert history["edges"] == kept["edges"] and history["bugs"] == kept["bugs"]


def test_factors_become_sides_and_their_effects_are_reported(command, tmp_path):
    (tmp_path / "factors.toml").write_text("""format = 1
fuzzer = "aflpp"
sides = 4
factors.schedule = { explore = "", fast = "-p fast" }""")
    printed = run(*command, "--factors", tmp_path / "factors.toml").stdout
    experiment = json.loads((tmp_path / "out/experiment.json").read_text())
    assert sorted((experiment["mixtures"][trial["side"]]["schedule"],
                   experiment["sides"][trial["side"]]["options"]) for trial in trials_in(tmp_path)
                  ) == [("explore", [])] * 2 + [("fast", ["-p", "fast"])] * 2
    assert "| schedule | fast  | explore |" in printed
    assert printed in (tmp_path / "out/report.md").read_text()


def test_only_a_changed_plugin_relinks(command, tmp_path):
    run(*command, "build", *PAIR)
    changed = shutil.copytree(next((tmp_path / "cache/adarare").glob("*/")), tmp_path / "changed",
                              symlinks=True)

    def rebuilt_after_change_to(pattern):
        for path in changed.glob(f"lib/adarare/{pattern}"):
            path.write_bytes(path.read_bytes() + b"\0")
        printed = run(*command, "build", *PAIR, "--build", changed).stderr
        return [line.partition(",")[0] for line in printed.splitlines()]

    assert rebuilt_after_change_to("libadarare.so") == []
    assert rebuilt_after_change_to("passes-*.so") == ["linking toy (context"]


def test_libfuzzer_goes_on_after_crashes_in_a_target_with_a_build_command(command, tmp_path):
    (tmp_path / "toy.toml").write_text("""format = 1
build = '$CC $CFLAGS -c "$HERE/ladder.c"'
objects = ["*.o"]
seeds = ["seed"]""")
    run(*command, "--side", "libfuzzer", "--brief")
    [trial] = trials_in(tmp_path)
    assert trial["crashes"] > 1 and len(trial["bugs"]) == 1
    assert trial["edges"] > trial["curve"][0]


def test_a_fuzzer_that_fails_is_quoted_and_not_counted(command, tmp_path):
    result = run(*command, "--side", "bad=aflpp -p nonsense", check=False)
    assert result.returncode == 1 and "power schedule" in result.stderr
    assert not (tmp_path / "out/trials.jsonl").exists()


def test_a_child_that_a_fuzzer_leaves_stopped_is_killed():
    fuzzer = "setsid sh -c 'kill -STOP $$' >&- 2>&- & echo $!; exit 3"
    result = run(*KEEPER, "sh", "-c", fuzzer, check=False)
    assert result.returncode == 3 and not stat_fields(int(result.stdout))


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=["term", "kill"])
def test_an_interruption_leaves_no_process(command, tmp_path, ending):
    def wait_until(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    with subprocess.Popen([*command, "--side", "aflpp", "--seconds", "600"],
                          env=environment()) as bench:
        try:
            wait_until(lambda: list(tmp_path.glob("scratch/*/*/out/default/fuzzer_stats")))
            started = descendants(bench.pid)
        finally:
            bench.send_signal(ending)
    assert len(started) >= 3
    wait_until(lambda: all(map(has_ended, started)))
    assert not segments_made_by(started)
    assert not (tmp_path / "out/trials.jsonl").exists()
