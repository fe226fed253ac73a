"""The log's measurements agree with what afl-fuzz and the target saw."""

import pytest

from harness.campaigns import (TARGETS, Campaign, at_least, build, expression_campaign,
                               on_both_hosts, on_every_host, total)
from harness.hosts import afl_is_patched, needs_patched_afl
from harness.lineages import (CRASHING, FOREIGN, HANGING, REDUNDANT, TOKEN_DICTIONARY,
                              LineageCampaign, seed)
from harness.programs import run


@on_every_host
def test_windows_keep_their_length_inside_a_long_stage(tmp_path, host):
    long_turns = {"ADARARE_PROFILE": "static", "AFL_ADARARE_A1_HAVOC": 16, "TALLY_DELAY_US": 3000}
    campaign = LineageCampaign(tmp_path, [seed(0)],
                               {**host, **long_turns, "AFL_BANDIT_WINDOW_MS": 800})
    rows = campaign.fuzz_until(at_least(4), "-t", 1000)
    assert campaign.stats()["cycles_done"] == "0"
    for before, row in zip(rows, rows[1:]):
        assert row["havoc_execs"] >= 0.9 * row["execs"]  # FrameShift takes a few
        assert row["time_sec"] == pytest.approx(0.8, rel=0.1)
        assert row["ts_ms"] - before["ts_ms"] == pytest.approx(800, rel=0.1)


@on_every_host
def test_executions_edges_and_queue_match_afl_fuzz(tmp_path, host):
    campaign = expression_campaign(tmp_path, host)
    rows = campaign.fuzz_until(lambda rows: len(rows) > 20 and not total(rows[-10:], "delta_bits"))
    stats, last = campaign.stats(), rows[-1]
    assert last["host"] == ("patched" if afl_is_patched() else "stock")
    # The last part of a window is not logged, and may hold a find.
    assert 0 <= int(stats["execs_done"]) - total(rows, "execs") < 2 * max(r["execs"] for r in rows)
    assert 0 <= int(stats["edges_found"]) - last["edges"] <= 2
    assert 0 <= int(stats["corpus_count"]) - last["queued_paths"] <= 2
    assert total(rows, "delta_bits") >= last["queued_paths"] - 1 > 10
    assert 0 < last["favored_paths"] < last["active_paths"] <= last["queued_paths"]
    late_rarity = total(rows[-10:], "delta_rarity") / total(rows[-10:], "execs")
    assert rows[0]["delta_rarity"] / rows[0]["execs"] > 2 * late_rarity > 0


@on_every_host
def test_seeds_and_imports_earn_nothing(tmp_path, host):
    campaign = LineageCampaign(tmp_path, [seed(0), seed(1), seed(REDUNDANT, markers=128)],
                               {**host, "AFL_SYNC_TIME": 1})  # 4.40c no longer syncs at every cycle
    campaign.instance = campaign.out / "main"
    peer = tmp_path / "peer"
    peer.mkdir()
    with campaign.running("-M", "main", "-F", peer, "-t", 1000) as process:
        campaign.wait_until(at_least(3), process)
        before = campaign.rows()[-1]
        (tmp_path / "import").write_bytes(seed(FOREIGN))
        (tmp_path / "import").rename(peer / "import")
        campaign.wait_until(lambda rows: len(rows) > 5 and rows[-3]["queued_paths"] == 4, process)
    rows = campaign.rows()
    assert (before["queued_paths"], before["favored_paths"]) == (3, 2)
    assert rows[-1]["edges"] == int(campaign.stats()["edges_found"]) > before["edges"] + 60
    assert total(rows, "delta_bits") == 0


@on_both_hosts
@pytest.mark.parametrize("lineage, column", [(CRASHING, "crashes"), (HANGING, "timeouts")])
def test_failed_runs_are_counted_and_add_no_coverage(tmp_path, host, lineage, column):
    run("cc", "-shared", "-fPIC", TARGETS / "users_mutator.c", "-o", tmp_path / "mine.so")
    campaign = LineageCampaign(tmp_path, [seed(0)], {
        **host, "AFL_CUSTOM_MUTATOR_LIBRARY": tmp_path / "mine.so", "MUTATOR_LINEAGE": lineage})
    rows = campaign.fuzz_until(lambda rows: total(rows[:-3], column) > 0, "-t", 30)
    assert rows[-1]["crashes"] == (lineage == CRASHING)
    assert rows[-1]["edges"] == int(campaign.stats()["edges_found"])
    if lineage == HANGING:
        assert total(rows, "timeouts") >= campaign.tally().by_lineage[HANGING] - 2
        assert rows[-1]["x_pto"] > 0


@on_every_host
def test_the_token_share_that_is_counted_is_the_one_asked_for(tmp_path, host):
    (tmp_path / "tokens").write_text(TOKEN_DICTIONARY)
    campaign = LineageCampaign(tmp_path, [seed(0)], {**host, "ADARARE_PROFILE": "round-robin"})
    rows = campaign.fuzz_until(lambda rows: total(rows, "havoc_steps") > 150000,
                               "-x", tmp_path / "tokens")
    for arm, percent in enumerate((5, 45, 20, 12, 8)):
        own = [row for row in rows if row["arm_id"] == arm]
        assert {row["dict_prob"] for row in own} == {percent}
        assert 100 * total(own, "dict_taken") / total(own, "havoc_steps") == pytest.approx(
            percent, abs=2)


@needs_patched_afl
def test_cmplog_progress_reaches_the_reward(tmp_path):
    cmplog = build(tmp_path / "cmplog", "expression", env={"AFL_LLVM_CMPLOG": 1})
    campaign = Campaign(tmp_path, build(tmp_path, "expression"), [b"(1+2)*34"])
    rows = campaign.fuzz_until(lambda rows: total(rows, "cmp_progress") > 0, "-c", cmplog)
    rewarded = next(row for row in rows if row["cmp_progress"] > 0)
    assert 0.25 <= rewarded["cmp_progress"] <= 8
    assert rewarded["cmplog_term"] > 0


@needs_patched_afl
def test_the_current_arm_shows_in_fuzzer_stats(tmp_path):
    campaign = expression_campaign(
        tmp_path, {"ADARARE_PROFILE": "static", "AFL_ADARARE_STATIC_ARM": 4})
    campaign.fuzz_until(at_least(2))
    assert campaign.stats()["adarare_arm"] == "A4"
