"""A resumed campaign goes on with its model, its log and its coverage."""

from harness.campaigns import at_least, build, expression_campaign, on_both_hosts, total
from harness.leftovers import kill_outright
from harness.reference_controller import assert_recomputes


def resume(campaign, windows=5, env=None):
    """Returns the new rows."""
    before = len(campaign.rows())
    return campaign.fuzz_until(at_least(before + windows), resume=True, env=env)[before:]


@on_both_hosts
def test_a_resume_goes_on_where_the_run_stopped(tmp_path, host):
    campaign = expression_campaign(tmp_path, host)
    last = campaign.fuzz_until(
        lambda rows: len(rows) > 20 and not total(rows[-10:], "delta_bits"))[-1]
    first = resume(campaign)[0]
    assert (first["epoch"], first["arm_id"]) == (1, last["next_arm"])
    assert first["edges"] >= last["edges"]
    assert first["delta_bits"] < 5
    assert first["favored_paths"] > 0
    # The hit counts came along: without them, every edge would be rare again.
    assert first["delta_rarity"] / first["execs"] < 0.02
    assert_recomputes(campaign)


@on_both_hosts
def test_a_killed_run_loses_no_learning(tmp_path, host):
    campaign = expression_campaign(tmp_path, host)
    with campaign.running() as process:
        campaign.wait_until(at_least(15), process)
        kill_outright(process)
    resume(campaign)
    assert len(campaign.snapshot()["epochs"]) == 1
    assert_recomputes(campaign)


@on_both_hosts
def test_coverage_found_without_the_controller_earns_nothing_later(tmp_path, host):
    campaign = expression_campaign(tmp_path, host)
    campaign.fuzz("-E", 20000, env={"AFL_ADARARE_MODE": "off"})
    known = int(campaign.stats()["edges_found"])
    first = resume(campaign)[0]
    assert first["edges"] >= known
    assert first["delta_bits"] < 5


def test_other_settings_start_an_epoch_and_keep_the_model(tmp_path):
    campaign = expression_campaign(tmp_path, {"ADARARE_PROFILE": "adarare"})
    windows = len(campaign.fuzz_until(at_least(14)))
    rows = resume(campaign, env={"AFL_ADARARE_ALPHA": 2, "ADARARE_PROFILE": "no-a6"})
    epoch = campaign.snapshot()["epochs"][1]
    assert (epoch["epoch"], epoch["first_window"], epoch["model"]) == (2, windows + 1, "carried")
    assert epoch["settings"]["AFL_ADARARE_ALPHA"] == {"value": 2, "source": "environment"}
    assert epoch["settings"]["AFL_ADARARE_ENABLE_A6"] == {"value": False, "source": "profile"}
    assert epoch["settings"]["AFL_ADARARE_RIDGE"] == {"value": 10, "source": "default"}
    assert {(row["epoch"], row["reason"] == "warmup") for row in rows} == {(2, False)}
    assert_recomputes(campaign)


def test_a_fresh_start_in_a_used_folder_starts_afresh(tmp_path):
    campaign = expression_campaign(tmp_path)
    old = campaign.fuzz_until(at_least(3))
    campaign.fuzz_until(lambda rows: rows[-1]["ts_ms"] > old[-1]["ts_ms"],
                        env={"AFL_ADARARE_ALPHA": 2})
    assert campaign.rows()[0]["ts_ms"] > old[-1]["ts_ms"]
    assert len(campaign.snapshot()["epochs"]) == 1
    assert_recomputes(campaign)


def test_a_rebuilt_target_keeps_the_model_but_not_the_coverage(tmp_path):
    campaign = expression_campaign(tmp_path)
    campaign.fuzz_until(at_least(3))
    build(tmp_path, "expression", "-O0")
    assert "target has changed" in campaign.fuzz("-V", 1, resume=True).stderr
    assert 0 <= int(campaign.stats()["edges_found"]) - campaign.rows()[-1]["edges"] <= 2
    assert_recomputes(campaign)


def test_a_resume_stopped_by_a_bad_setting_loses_nothing(tmp_path):
    campaign = expression_campaign(tmp_path)
    rows = campaign.fuzz_until(at_least(3))
    assert campaign.fuzz_plain("-i", "-", env={"ADARARE_PROFILE": "absent"}).returncode == 1
    assert resume(campaign)[0]["queued_paths"] >= rows[-1]["queued_paths"] - 5 > 1
    assert_recomputes(campaign)
