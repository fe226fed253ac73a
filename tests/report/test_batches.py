"""The chart of speed, when plot_data lacks the executions in batches."""

import pytest

from harness.folders import START, report_json, write_instance, write_log, write_tally

END = START + 400


@pytest.fixture
def sampled(tmp_path):
    """An instance in which afl-fuzz itself ran ten inputs a second."""
    plot = [(seconds, 10 * seconds, 9) for seconds in (100, 200, 300, 400)]
    folder = write_instance(tmp_path / "default", plot, run_time=400, execs_done=4000)
    write_tally(folder, 396_000)
    return folder


def charted(folder):
    report = report_json(folder)
    assert report["status"]["total"]["execs"] == 400_000
    [history] = report["histories"]
    is_spread = any("spreads them evenly" in notice["text"] for notice in report["notices"])
    return history["source"], history["execs_per_sec"], is_spread


def test_a_log_of_the_whole_campaign_is_the_history(sampled):
    write_log(sampled, END, windows=80, execs=5000)
    assert charted(sampled) == ("log", [1000] * 80, False)


def test_a_log_of_the_last_part_gives_that_parts_speed(sampled):
    write_log(sampled, END, windows=30, execs=13_000)
    assert charted(sampled) == ("plot_data", [10, 10, 1300, 2600], False)


def test_batches_that_no_log_places_are_spread_evenly(sampled):
    assert charted(sampled) == ("plot_data", [1000] * 4, True)
    write_log(sampled, END - 300, windows=20, execs=5000)
    assert charted(sampled) == ("plot_data", [1000] * 4, True)
