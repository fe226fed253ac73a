"""The statistics against values worked out by hand, and what the tables say of them."""

import pytest

import inference
from comparison import choose_baselines
from results import Results, Trial
from stages import shares
from tables import report, summary


def test_mann_whitney_is_exact_for_small_samples():
    # 1 of the C(10, 5) = 252 orders is this extreme at each end, and 1 + 1 + 2 have U <= 2.
    assert inference.mann_whitney([6, 7, 8, 9, 10], [1, 2, 3, 4, 5]) == pytest.approx(2 / 252)
    assert inference.mann_whitney([4, 7, 8, 9, 10], [1, 2, 3, 5, 6]) == pytest.approx(8 / 252)
    assert inference.mann_whitney([6, 6, 8, 9, 10], [1, 1, 3, 4, 5]) == pytest.approx(2 / 252)
    assert inference.mann_whitney([3, 3, 3], [3, 3, 3]) == 1


def test_holm_keeps_the_order_and_never_falls():
    assert inference.holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert inference.holm([0.6, 0.7]) == [1, 1]


def test_a12_counts_ties_as_half():
    assert inference.a12([1, 2, 3], [2, 2]) == 0.5
    assert inference.a12([2, 3], [1, 2]) == 0.875


def test_the_medians_interval_matches_the_sign_tests_table():
    ranks = {1: (1, 1), 5: (1, 5), 6: (1, 6), 9: (2, 8), 10: (2, 9), 20: (6, 15)}
    for size, expected in ranks.items():
        assert inference.median_interval(range(size, 0, -1)) == expected


def test_more_comparisons_need_more_trials():
    assert [inference.trials_needed(count) for count in (1, 6, 7)] == [4, 5, 6]


def test_the_ratio_is_to_the_better_baseline_on_each_target():
    contests = [([200, 190, 210], [[100], [50]]), ([80], [[1], [10, 9, 11]])]
    assert inference.overall_ratio(contests) == pytest.approx(4)
    # A resampled median of three is the lowest with chance 7/27, so each extreme has (7/27)².
    assert inference.ratio_interval(contests) == pytest.approx(
        ((1.9 * 80 / 11) ** 0.5, (2.1 * 80 / 9) ** 0.5))


def results_with(folder, edges):
    results = Results(folder)
    results.begin({"seconds": 10, "processor": "any", "counted_with": "4.35c", "asan": False,
                   "sides": {side: {} for _, side in edges},
                   "targets": {target: "" for target, _ in edges}}, folder)
    results.add([Trial(target, side, number, 10, count, [1, count], 100, 5, 0, [], 0, [0], [], "",
                       10, "", "", "")
                 for (target, side), counts in edges.items()
                 for number, count in enumerate(counts, 1)])
    return Results(folder)


def test_tables_give_verdicts_only_when_trials_suffice(tmp_path):
    low, high, top = range(98, 103), range(198, 203), range(398, 403)
    results = results_with(tmp_path, {
        ("up", "aflpp"): low, ("up", "aflpp-cmplog"): high, ("up", "new"): top,
        ("down", "aflpp"): top, ("down", "aflpp-cmplog"): high, ("down", "new"): low,
        ("begun", "aflpp"): [100, 100], ("begun", "new"): [200, 200], ("alone", "new"): [7]})
    baselines = choose_baselines(results.sides, [])
    text = report(results, baselines)
    section = text[text.index("## new against"):text.index("## Every trial")]
    rows = {cells[0]: cells[1:] for line in section.splitlines() if line.startswith("|")
            for cells in [[cell.strip() for cell in line.strip("|").split("|")]]}
    assert [(rows[name][0], rows[name][1][:5], rows[name][5]) for name in ("up", "down", "begun")] \
        == [("aflpp-cmplog", "2.000", "better"), ("aflpp", "0.250", "worse"),
            ("aflpp", "2.000", "too few trials")]
    assert (rows["up"][-1], rows["down"][-1]) == ("1.00", "never")
    assert rows["Geometric mean"][1] == "1.000"
    assert "too few to tell" in section
    assert "398 399 400 401 402" in text
    assert "400 ±2 4.000" in summary(results, ["aflpp"])


def test_one_run_with_many_edges_does_not_rule_the_stages_shares():
    runs = [{"solver": 900}, {"mixed": 3, "solver": 1}, {"mixed": 0}, {}]
    assert shares(runs) == {"mixed": 0.375, "solver": 0.625}
