"""Each knob changes what the target is given. The target does the counting, not the library."""

from harness.campaigns import on_both_hosts, on_every_host
from harness.lineages import RARE, REDUNDANT, TOKEN_DICTIONARY, LineageCampaign, seed


def arm(**knobs):
    """Settings that run one arm throughout, with every knob neutral but these."""
    knobs = {"HAVOC": 1, "FAVORED": 1, "UNFUZZED": 1, "BOOST_GAIN": 0, **knobs}
    return {"ADARARE_PROFILE": "static",
            **{f"AFL_ADARARE_A1_{name}": value for name, value in knobs.items()}}


def token_options(folder):
    (folder / "tokens").write_text(TOKEN_DICTIONARY)
    return "-x", folder / "tokens"


@on_every_host
def test_dictionary_knob_sets_how_often_tokens_appear(tmp_path, host):
    campaign = LineageCampaign(tmp_path, [seed(0)], host)
    low, high = (campaign.tally_of_run(*token_options(tmp_path), env=arm(DICT_PROB=share))
                 for share in (1, 60))
    assert high.with_token / high.inputs > low.with_token / low.inputs + 0.15


@on_every_host
def test_havoc_knob_sets_how_much_an_input_is_changed(tmp_path, host):
    campaign = LineageCampaign(tmp_path, [seed(0, markers=256)], host)
    low, high = (campaign.tally_of_run(env=arm(HAVOC=factor)) for factor in (0.5, 16))
    assert high.scars / high.inputs > 1.5 * low.scars / low.inputs


@on_every_host
def test_queue_knob_sets_the_share_of_favoured_seeds(tmp_path, host):
    campaign = LineageCampaign(tmp_path, [seed(0, markers=32), seed(REDUNDANT, markers=4096)], host)
    shunned, favoured = (campaign.tally_of_run(env=arm(HAVOC=0.5, FAVORED=factor), executions=60000)
                         for factor in (0.02, 10))
    assert shunned.share_of(REDUNDANT) > 1.5 * favoured.share_of(REDUNDANT)


@on_every_host
def test_power_knob_gives_a_rare_seed_more_executions(tmp_path, host):
    campaign = LineageCampaign(tmp_path, [*map(seed, range(8)), seed(RARE)], host)
    boost = {"HAVOC": 0.1, "BOOST_SHAPE": "tail", "BOOST_CAP": 50}
    # Seeds take turns, so that a seed's share depends on its energy alone.
    flat, boosted = (
        campaign.tally_of_run("-Z", env=arm(BOOST_GAIN=gain, **boost), executions=100000)
        for gain in (0, 20))
    assert boosted.share_of(RARE) > 1.3 * flat.share_of(RARE)


@on_both_hosts
def test_shadow_mode_logs_but_steers_nothing(tmp_path, host):
    campaign = LineageCampaign(tmp_path, [seed(0)], host)
    extreme = arm(DICT_PROB=100, HAVOC=16)
    off, shadow = (
        campaign.tally_of_run(*token_options(tmp_path), env={**extreme, "AFL_ADARARE_MODE": mode})
        for mode in ("off", "shadow"))
    assert {row["mode"] for row in campaign.rows()} == {"shadow"}
    assert abs(shadow.with_token / shadow.inputs - off.with_token / off.inputs) < 0.1
    assert 0.7 < (shadow.scars / shadow.inputs) / (off.scars / off.inputs) < 1.4
