"""Where batches cannot be used or trusted, one line says why, and afl-fuzz runs everything."""

import re

import pytest

from batches.observed import TARGETS, ObservedCampaign
from harness.campaigns import Campaign, at_least, on_both_hosts, total
from harness.hosts import afl_is_patched
from harness.programs import afl_tool, run


def reason_for_no_batches(campaign, *options):
    """Fuzzes until batches are off, and the search has gone on without them."""
    printed = campaign.seeds.parent / "printed"
    with printed.open("w") as errors, campaign.running(*options, stderr=errors) as fuzzer:
        campaign.wait_until(lambda rows: campaign.tally()["state"] != "on", fuzzer)
        before = total(campaign.rows(), "stage_havoc_execs")
        campaign.wait_until(lambda rows: total(rows, "stage_havoc_execs") > before + 100, fuzzer)
    [reason] = re.findall("AdaRare: batches are off, .*?: (.*)\\.", printed.read_text())
    assert campaign.tally()["state"] == reason
    assert not list(campaign.instance.glob("[ch]*/id:*"))
    return reason


@on_both_hosts
@pytest.mark.parametrize("kind, habit, words", [
    ("main-file", "threads", "makes threads or processes"),
    ("main-stdin", "forks", "makes threads or processes"),
    ("main-file", "remembers", "differs from a new process's"),
    ("main-file", "lasts", "cannot be undone"),
    ("harness", "knows_batches", "does not behave like afl-fuzz's"),
])
def test_a_program_that_is_unfit(tmp_path, host, kind, habit, words):
    assert words in reason_for_no_batches(ObservedCampaign(tmp_path, kind, habit))


def test_a_sanitized_main(tmp_path):
    campaign = ObservedCampaign(tmp_path, "main-file", flags=["-fsanitize=address"])
    assert "as a sanitizer does" in reason_for_no_batches(campaign)


@pytest.mark.parametrize("kind, habit, flags", [
    ("harness", "threads", []),
    ("harness", "remembers", []),
    ("harness", None, ["-fsanitize=address"]),
    ("main-file", "gambles", []),
], ids=["threads", "state", "asan", "chance"])
def test_what_is_no_reason(tmp_path, kind, habit, flags):
    campaign = ObservedCampaign(tmp_path, kind, habit, flags=flags)
    assert campaign.fuzz_in_batches(30000)[0].runs > 0


def test_a_binary_from_another_compiler(tmp_path):
    run(afl_tool("afl-clang-lto"), "-fsanitize=fuzzer", TARGETS / "needle.c",
        "-o", tmp_path / "target")
    campaign = Campaign(tmp_path, tmp_path / "target", [b"seed"])
    assert "adarare-clang-lto" in reason_for_no_batches(campaign)


@on_both_hosts
def test_a_users_post_process_sees_every_input(tmp_path, host):
    run("cc", "-shared", "-fPIC", "-DCALLBACK=afl_custom_post_process", "-DRETURNS_INPUT",
        TARGETS / "follower.c", "-o", tmp_path / "follower.so")
    campaign = ObservedCampaign(tmp_path, "harness",
                                env={"AFL_CUSTOM_MUTATOR_LIBRARY": tmp_path / "follower.so"})
    printed = campaign.fuzz("-V", 1).stderr
    assert printed.count("another mutator must see every input") == 1
    theirs, ours = campaign.observations()
    assert ours.runs == 0 and 0 < theirs.runs <= int(re.search(r"follower saw (\d+)", printed)[1])


def test_a_users_fuzz_send_turns_batches_off(tmp_path):
    run("cc", "-shared", "-fPIC", "-DCALLBACK=afl_custom_fuzz_send", TARGETS / "follower.c",
        "-o", tmp_path / "follower.so")
    campaign = ObservedCampaign(tmp_path, "harness",
                                env={"AFL_CUSTOM_MUTATOR_LIBRARY": tmp_path / "follower.so"})
    assert "another mutator must see every input" in campaign.fuzz("-V", 1, check=False).stderr
    assert campaign.observations()[1].runs == 0


def test_a_limit_on_executions_is_kept(tmp_path):
    campaign = ObservedCampaign(tmp_path, "harness")
    printed = campaign.fuzz("-E", 50000).stderr
    assert ("-E counts only" in printed) == (not afl_is_patched())
    theirs, ours = campaign.observations()
    assert (ours.runs > 0) == afl_is_patched()
    assert 49000 <= theirs.runs + ours.runs < 75000


def test_the_setting_turns_them_off_without_a_word(tmp_path):
    campaign = ObservedCampaign(tmp_path, "harness", env={"AFL_ADARARE_BATCH": 0})
    assert "batches" not in campaign.printed_until(at_least(10))
    assert campaign.observations()[1].runs == 0
    assert campaign.tally()["executions"] == 0
