"""The script behind `make demo`, cut short."""

import csv
import re

from harness.programs import BUILD, SOURCE, run


def run_demo(folder, **env):
    env = {"DEMO_SECONDS": 2, "DEMO_FOLDER": folder, "AFL_BANDIT_WINDOW_MS": 200,
           "AFL_NO_AFFINITY": 1, **env}
    return run(SOURCE / "scripts/demo", BUILD, env=env).stdout


def check_summary(printed, folder):
    log = folder / "out/default/.adarare_bandit.csv"
    assert str(log) in printed
    found, total = map(int, re.search(r"Coverage: (\d+) of (\d+) edges", printed).groups())
    assert 300 < found < total

    with open(log) as file:
        arms = [int(row["arm_id"]) + 1 for row in csv.DictReader(file)]
    shown = re.findall(r"^ +\d+  A(\d) ", printed, re.MULTILINE)
    assert arms and [int(arm) for arm in shown] == arms
    counted = re.findall(r"^A\d [a-z ]+(\d+) ", printed, re.MULTILINE)
    assert [int(count) for count in counted] == [arms.count(arm) for arm in range(1, 7)]


def test_the_demo_runs_without_afls_images_and_then_again(tmp_path):
    folder = tmp_path / "a demo"
    printed = run_demo(folder, DEMO_IMAGES=tmp_path / "absent")
    assert "Generating seeds" in printed
    check_summary(printed, folder)
    check_summary(run_demo(folder), folder)
