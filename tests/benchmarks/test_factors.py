"""The factorial design, and whether its analysis recovers effects that were planted."""

import collections
import itertools
import math
import random

import pytest

from factors import Factorial, design, effects
from harness.programs import SOURCE
from results import Results, Trial
from tables import effects_of_factors

LEVELS = {"speed": ["usual", "half", "double"], "idle": ["on", "off"], "help": ["on", "off"]}
PLANTED = {("speed", "half"): 0.5, ("speed", "double"): 2, ("idle", "off"): 1, ("help", "off"): 0.8}
DESIGN = design(LEVELS, 12)


def planted(folder, noises, seed=0, runs=None):
    """A target for each noise, whose edges differ from the next one's by a factor of ten."""
    draws = random.Random(seed)
    mixtures = {f"mix{number}": each for number, each in enumerate(DESIGN)}
    results = Results(folder)
    results.experiment = {"seconds": 1, "factors": LEVELS, "mixtures": mixtures,
                          "targets": {f"t{number}": "" for number in range(len(noises))}}
    for (number, noise), (side, mixture) in itertools.product(enumerate(noises), mixtures.items()):
        edges = (1000 * 10 ** number * draws.lognormvariate(0, noise)
                 * math.prod(PLANTED.get(level, 1) for level in mixture.items()))
        results.trials.append(Trial(f"t{number}", side, 1, 1, round(edges) - 1, [0], 1, 1, 0, [], 0,
                                    [0], [], "", 1, "", "", ""))
    results.trials = results.trials[:runs]
    return results


def test_every_level_meets_every_other_equally_often():
    for one, other in itertools.combinations(LEVELS, 2):
        pairs = collections.Counter((mixture[one], mixture[other]) for mixture in DESIGN)
        assert set(pairs.values()) == {12 // len(LEVELS[one]) // len(LEVELS[other])}
    assert design(LEVELS, 12) == DESIGN


def test_without_noise_the_planted_ratios_come_back(tmp_path):
    results = planted(tmp_path, [0, 0])
    found = effects(results, results.targets, lambda trial: trial.edges)
    assert {key: effect.ratio for key, effect in found.items()} == pytest.approx(PLANTED)
    assert "| speed  | half   | usual   | 0.50 (0.50–0.50) |      | 0.50 | 0.50 |" in (
        effects_of_factors(results))


def test_the_intervals_hold_the_truth_19_times_in_20_however_uneven_the_noise(tmp_path):
    held = []
    for seed in range(250):
        results = planted(tmp_path, [0.05, 0.2, 0.6, 0.6], seed)
        found = effects(results, results.targets, lambda trial: trial.edges)
        held += [effect.low <= PLANTED[key] <= effect.high for key, effect in found.items()]
    assert 0.92 < sum(held) / len(held) < 0.98


def test_too_few_runs_give_no_figure(tmp_path):
    results = planted(tmp_path, [0.1], runs=5)
    assert effects(results, results.targets, lambda trial: trial.edges) == {}


@pytest.mark.parametrize("text, problem", [
    ("sides = 4", "needs a [factors.NAME] table"),
    ("sides = 4\nfactors.a = {on = ''}", "two levels or more"),
    ("sides = 4\nfactors.a = {on = '', off = 0}", "off must be a string"),
    ("sides = 4\nfactors.a = {on = '', 'o|f' = ''}", "a name has letters"),
    ("sides = 2\nfactors.a = {on = '', off = ''}", "sides must be from 3 to 256"),
    ("sides = 257\nfactors.a = {on = '', off = ''}", "sides must be from 3 to 256"),
    ("side = 4", "side is not a key")])
def test_a_bad_file_is_refused(tmp_path, text, problem):
    (tmp_path / "factors.toml").write_text(f"format = 1\n{text}")
    with pytest.raises(SystemExit) as refusal:
        Factorial(tmp_path / "factors.toml")
    assert problem in str(refusal.value)


def test_our_own_file_reads_the_same_when_saved_on_windows(tmp_path):
    ours = SOURCE / "benchmarks/defaults.toml"
    (tmp_path / "saved.toml").write_text(ours.read_text(), "utf-8-sig", newline="\r\n")
    assert Factorial(tmp_path / "saved.toml").sides() == Factorial(ours).sides()
