"""Every decision in a real log recomputes from that log and the config snapshot."""

from harness.campaigns import at_least, expression_campaign, on_both_hosts
from harness.programs import SOURCE
from harness.reference_controller import A6, assert_recomputes


@on_both_hosts
def test_a_log_that_uses_every_rule_recomputes(tmp_path, host):
    def uses_every_rule(rows):
        reasons = [row["reason"] for row in rows]
        return (reasons.count("revisit") >= 2 and "score" in reasons
                and any(row["scale_rarity"] != 5 for row in rows))

    campaign = expression_campaign(tmp_path, {**host, "AFL_ADARARE_REVISIT_MS": 1000,
                                              "ADARARE_PROFILE": "adarare"})
    rows = campaign.fuzz_until(uses_every_rule)
    assert [row["arm_id"] for row in rows[:12]] == [0, 1, 2, 3, 4, A6] * 2
    assert_recomputes(campaign)


def test_the_log_of_every_profile_recomputes(tmp_path):
    campaign = expression_campaign(tmp_path)
    for profile in sorted((SOURCE / "profiles").glob("*.env")):
        campaign.log.unlink(missing_ok=True)
        rows = campaign.fuzz_until(at_least(16), "--profile", profile.stem)
        settings = campaign.snapshot()["epochs"][0]["settings"]
        assert settings["ADARARE_PROFILE"]["value"] == profile.stem
        assert (rows[0]["delta_rarity"] > 0) == (profile.stem != "no-telemetry")
        assert_recomputes(campaign)
