"""The schedulers and rewards, on what `adarare build` makes."""

from ensemble.ensembles import TARGETS, Ensemble
from harness.programs import ADARARE, run

SIGNALS = """win_mean win_var cov_velocity slope mk_z horizon_ratio horizon2_ratio horizon8_ratio
    rounds_since_improve time_since_run elapsed_frac g_rarity g_sec g_bug ctx_unc""".split()
SEEDS = [b"...."]


def build_maze(folder, families):
    source = folder / "source"
    source.mkdir()
    (source / "build.sh").write_text(
        f'$CC $CFLAGS "{TARGETS}/maze.c" $LIB_FUZZING_ENGINE -o $OUT/maze\n')
    run(ADARARE, "build", "-o", folder / "bin", "--families", families, "--", "./build.sh",
        cwd=source)
    return folder / "bin/maze"


def test_every_signal_varies_and_the_log_adds_up(tmp_path):
    ensemble = Ensemble(tmp_path, build_maze(tmp_path, "context,plain"), seeds=SEEDS)

    def constant_signals():
        turns = ensemble.turns()
        return [name for name in SIGNALS if len({turn[name] for turn in turns}) < 2]

    with ensemble.running("-j", 2, "--turn", 0.05, "--engines", "adarare,aflpp"):
        ensemble.until(lambda: not constant_signals()
                       and any(turn["raw_reward"] > turn["new_edges"] for turn in ensemble.turns()))

    turns, edges = ensemble.turns(), ensemble.edges()
    assert list(turns[0])[:30] == [
        "turn", "worker", "engine", "start_ms", "end_ms", "new_edges", "edges", "raw_reward",
        "reward", *SIGNALS,
        "mean_adarare", "width_adarare", "draw_adarare",
        "mean_aflpp", "width_aflpp", "draw_aflpp"]
    assert {turn["worker"] for turn in turns} == {0, 1}
    for count, turn in enumerate(turns, 1):
        assert turn["edges"] == sum(first <= count for first in edges.values())
        assert turn["new_edges"] <= turn["raw_reward"] <= turn["new_edges"] * count
        assert 0 <= turn["reward"] <= 1
    assert ensemble.manifest()["measured_target"] == str(tmp_path / "bin/plain/maze")
    assert f"turn {len(turns)}  {turns[-1]['engine']}  finds" in ensemble.output()


def test_each_scheduler_reward_and_ablation_runs(tmp_path):
    target = build_maze(tmp_path, "context")
    for number, options in enumerate([
            ("--scheduler", "carol", "--ablate", "rank3", "--ridge", 1),
            ("--scheduler", "phase", "--reward", "frontier_branch"),
            ("--scheduler", "bandfuzz", "--reward", "rarity_density"),
            ("--scheduler", "autofz"), ("--scheduler", "legion"), ("--scheduler", "equal")]):
        ensemble = Ensemble(tmp_path / str(number), target, seeds=SEEDS)
        with ensemble.running("--turn", 0.05, "--engines", "aflpp,darwin", *options):
            ensemble.until(lambda: len(turns := ensemble.turns()) >= 4
                           and any(turn["raw_reward"] > 0 for turn in turns))
        assert {turn["engine"] for turn in ensemble.turns()} == {"aflpp", "darwin"}
        assert ensemble.manifest()["runs"][0]["scheduler"] == options[1]
