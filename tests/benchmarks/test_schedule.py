"""Which runs share the machine."""

from schedule import plan_rounds


def plan(targets, widths, trials, cores):
    return [" ".join(f"{run.target}{run.side}{run.trial}@{''.join(map(str, on))}"
                     for run, on in runs.items())
            for runs in plan_rounds(targets, widths, trials, cores, lambda run: True)]


def test_a_pair_runs_together_and_swaps_cores():
    assert plan("XY", {"a": 1, "b": 1}, 2, [4, 5]) == [
        "Xa1@4 Xb1@5", "Ya1@4 Yb1@5", "Xb2@4 Xa2@5", "Yb2@4 Ya2@5"]


def test_a_spare_core_does_not_split_a_pair():
    assert plan("XY", {"a": 1, "b": 1}, 1, [0, 1, 2]) == ["Xa1@0 Xb1@1", "Ya1@0 Yb1@1"]


def test_more_sides_than_cores_leave_none_idle():
    assert plan("X", {"a": 1, "b": 1, "c": 1}, 2, [0, 1]) == [
        "Xa1@0 Xb1@1", "Xc1@0 Xb2@1", "Xc2@0 Xa2@1"]


def test_two_core_sides_run_alone():
    assert plan("X", {"a": 2, "b": 2}, 2, [0, 1, 2, 3]) == ["Xa1@01", "Xb1@01", "Xb2@01", "Xa2@01"]
