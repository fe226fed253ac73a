"""The data behind the charts: histories, schedules and models."""

import csv
import time

from pytest import approx

from harness.campaigns import at_least, expression_campaign, total
from harness.folders import report_json, write_ensemble, write_instance, write_table
from harness.programs import ADARARE, run

STAGES = ["afl", "havoc", "solver", "calibration", "pursuit", "restart", "checksums", "resizing"]


def test_a_resumed_campaign_agrees_with_its_log(tmp_path):
    campaign = expression_campaign(tmp_path)
    first = campaign.fuzz_until(at_least(14))
    time.sleep(1.1)
    rows = campaign.fuzz_until(at_least(len(first) + 6), resume=True,
                               env={"AFL_BANDIT_DISCOUNT": 0.9})

    report = report_json(campaign.out)
    (history,), (schedule,) = report["histories"], report["schedules"]
    assert history["edges"] == [row["edges"] for row in rows]
    assert history["execs"] == [row["execs"] for row in rows]
    assert history["time_sec"][-1] == approx(total(rows, "time_sec"), abs=1e-3)
    assert history["resumes_sec"] == [approx(total(first, "time_sec"), abs=1e-3)]
    assert schedule["signals"]["x_thrpt"] == approx([row["x_thrpt"] for row in rows], abs=1e-3)
    for arm, earned in enumerate(schedule["contenders"]):
        own = [row for row in rows if row["arm_id"] == arm]
        assert (earned["steps"], earned["gain"]) == (len(own), total(own, "delta_bits"))
        assert earned["mean_reward"] == approx(total(own, "reward") / len(own), abs=1e-4)
    delegates = [f"A{row['effective_arm'] + 1}" for row in rows if row["arm_id"] == 5]
    assert {each["name"]: each["steps"] for each in schedule["delegations"]} == {
        name: delegates.count(name) for name in delegates}

    assert {each["name"]: (each["execs"], each["finds"]) for each in schedule["stages"]} == {
        name: (total(rows, f"stage_{name}_execs"), total(rows, f"stage_{name}_finds"))
        for name in STAGES if total(rows, f"stage_{name}_execs")}

    # The coefficients predict what the controller itself last predicted.
    for arm, model in enumerate(schedule["models"]):
        products = zip(model["coefficients"], (rows[-1][name] for name in schedule["signals"]))
        assert sum(weight * x for weight, x in products) == approx(rows[-1][f"mean_{arm}"])

    # As a spreadsheet saves it, with one cell spoilt and the last line cut short.
    text = campaign.log.read_text().replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    campaign.log.write_text("\ufeff" + text)
    assert report_json(campaign.out)["schedules"] == [schedule]
    campaign.log.write_text(text.replace("\n3;1;", "\n3;oops;")[:-100])
    damaged = report_json(campaign.out)
    assert damaged["schedules"][0]["steps"] == len(rows) - 2
    assert "1 of the rows" in damaged["notices"][0]["text"]

    # Coefficients that contradict the log are withheld.
    write_table(campaign.log, [*rows[:-1], {**rows[-1], "mean_0": rows[-1]["mean_0"] + 0.01}])
    assert report_json(campaign.out)["schedules"][0]["models"] is None


def test_peaks_and_totals_survive_downsampling(tmp_path):
    campaign = expression_campaign(tmp_path)
    campaign.fuzz_until(at_least(14))
    with open(campaign.log) as log:
        real = list(csv.DictReader(log))
    rows = [{**real[number % len(real)], "window": number + 1, "ts_ms": 5000 * number,
             "time_sec": 5, "execs": 5000 + number % 7, "edges": number // 3, "reward": 0.12345,
             "delta_bits": number % 11} for number in range(20_000)]
    rows[7_777].update(execs=500_000, reward=1)
    rows[12_345].update(execs=5)
    (tmp_path / "long").mkdir()
    log = tmp_path / "long/.adarare_bandit.csv"
    write_table(log, rows)

    report = report_json(log.parent)
    (history,), (schedule,) = report["histories"], report["schedules"]
    assert (history["rows"], len(history["time_sec"])) == (20_000, 1000)
    assert (history["time_sec"][-1], history["edges"][-1]) == (100_000, 19_999 // 3)
    assert sum(history["execs"]) == total(rows, "execs")
    assert history["peak_execs_per_sec"][7_777 // 20] == 100_000
    assert history["least_execs_per_sec"][12_345 // 20] == 1
    assert schedule["peak_reward"][7_777 // 20] == 1
    for arm, earned in enumerate(schedule["contenders"]):
        own = [row for row in rows if row["arm_id"] == str(arm)]
        assert sum(earned["gains"]) == total(own, "delta_bits")
        assert sum(earned["lane_seconds"]) == approx(5 * len(own))

    # No log gives more points than these do, however long it is.
    write_table(log, rows[:1500])
    for number in range(40):
        (tmp_path / f"many/{number}").mkdir(parents=True)
        (tmp_path / f"many/{number}" / log.name).symlink_to(log)
    for folder, megabytes in (("long", 0.6), ("many", 2)):
        run(ADARARE, "report", tmp_path / folder)
        assert (tmp_path / folder / "report.html").stat().st_size < megabytes * 1e6


def test_plot_data_goes_on_across_resumes(tmp_path):
    plots = {
        "clean": [(61, 6100, 5), (66, 6600, 6), (66, 6650, 6), (130, 13000, 9)],
        "killed": [(61, 6100, 5), (116, 11600, 6), (70, 7000, 7), (75, 7500, 9)],
        "restarted": [(1000, 100_000, 5), (61, 6100, 7), (66, 6600, 9)],
    }
    for name, plot in plots.items():
        write_instance(tmp_path / name, plot)
    histories = report_json(tmp_path)["histories"]
    assert [(each["time_sec"], each["resumes_sec"]) for each in histories] == [
        ([61, 66, 130], []), ([61, 116, 121, 126], [116]), ([1000, 1061, 1066], [1000])]
    for history in histories:
        assert set(history["execs_per_sec"]) == {100} and history["edges"][-1] == 9


def test_a_log_that_plain_afl_left_behind_is_not_the_history(tmp_path):
    campaign = expression_campaign(tmp_path)
    campaign.fuzz_until(at_least(3))
    campaign.fuzz_plain("-i", "-", "-V", "1", env={"AFL_CUSTOM_MUTATOR_LIBRARY": None})
    report = report_json(campaign.out)
    (history,) = report["histories"]
    assert history["source"] == "plot_data"
    assert history["edges"][-1] == int(campaign.stats()["edges_found"])
    assert "does not span" in report["notices"][0]["text"]


def test_an_ensembles_overlapping_turns_add_up(tmp_path):
    turns = [{"engine": "laf" if number % 4 == 0 else "aflpp", "new_edges": number % 2,
              "reward": number / 2400, "z_slope": -number} for number in range(2400)]
    report = report_json(write_ensemble(tmp_path, ["aflpp", "laf", "idle"], turns))
    (history,), (schedule,) = report["histories"], report["schedules"]
    assert history["execs_per_sec"] == approx([2000] * 1000)
    assert history["edges"][-1] == 10 + 1200
    aflpp, laf, idle = schedule["contenders"]
    assert [(each["steps"], each["gain"]) for each in (aflpp, laf, idle)] == [
        (1800, 1200), (600, 0), (0, 0)]
    assert sum(laf["lane_seconds"]) == approx(600 * 120)
    correlations = dict(zip(schedule["signals"], laf["correlations"]))
    assert (correlations["slope"], correlations["mk_z"]) == (-1, None)
