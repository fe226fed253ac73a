"""The engine as a guest: it respects what afl-fuzz and the user's own mutator have decided."""

import hashlib
import re

import pytest

from harness.campaigns import (ONLY, TARGETS, Campaign, at_least, build, expression_campaign,
                               on_both_hosts, total)
from harness.lineages import RARE, REDUNDANT, LineageCampaign, seed
from harness.programs import LIBRARY, SOURCE, WRAPPER, afl_tool, run
from harness.reference_controller import assert_recomputes


def afl_fuzz_has(text):
    return text.encode() in afl_tool("afl-fuzz").read_bytes()


@on_both_hosts
@pytest.mark.parametrize("batches", [0, 1])
def test_seeds_that_afl_fuzz_disabled_are_never_run(tmp_path, host, batches):
    bad = [b"this seed aborts", *(b"this seed hangs%d" % digit for digit in range(3))]
    campaign = Campaign(tmp_path, build(tmp_path, "known_faults", compiler=WRAPPER),
                        [b"a good seed", *bad, b"a good seed, and a longer twin"],
                        {**host, "AFL_ADARARE_BATCH": batches})
    for resume in (False, True):
        before = len(campaign.rows())
        rows = campaign.fuzz_until(at_least(before + 20), "-t", 300, resume=resume)
        # AFL++'s own stages may splice from them.
        assert not list(campaign.instance.glob("[ch]*/*op:search-*"))
        # Each find is calibrated once, and of the six seeds only the two good ones: afl-fuzz may
        # pick the duplicate that it disabled. It may also repeat a batch.
        finds = sum(total(rows, f"stage_{name}_finds") for name in ("afl", "havoc", "solver"))
        assert 1 <= total(rows, "stage_calibration_execs") <= (finds + 2) * (1 + batches)


def with_users_mutator(folder, seeds, env):
    run("cc", "-shared", "-fPIC", TARGETS / "users_mutator.c", "-o", folder / "mine.so")
    return LineageCampaign(folder, seeds, {
        **ONLY, **env, "AFL_CUSTOM_MUTATOR_LIBRARY": folder / "mine.so", "MUTATOR_LINEAGE": RARE})


@on_both_hosts
@pytest.mark.parametrize("profile", ["default", "adarare"])
def test_only_the_users_mutator_makes_inputs_unless_we_are_asked(tmp_path, host, profile):
    campaign = with_users_mutator(tmp_path, [seed(0)], {**host, "ADARARE_PROFILE": profile})
    printed = campaign.printed_until(at_least(10))
    assert printed.count("only the other mutator makes inputs") == 1
    assert total(campaign.rows(), "stage_afl_execs") == total(campaign.rows(), "execs") > 0
    assert_recomputes(campaign)
    campaign.fuzz_until(lambda rows: total(rows, "stage_havoc_execs") > 0,
                        env={"AFL_ADARARE_BESIDE_MUTATOR": 1})


@on_both_hosts
def test_the_controller_still_picks_seeds_for_the_users_mutator(tmp_path, host):
    run("cc", "-shared", "-fPIC", TARGETS / "echo_mutator.c", "-o", tmp_path / "echo.so")
    campaign = LineageCampaign(
        tmp_path, [seed(0, markers=32), seed(REDUNDANT, markers=4096)],
        {**host, **ONLY, "AFL_CUSTOM_MUTATOR_LIBRARY": tmp_path / "echo.so",
         "ADARARE_PROFILE": "static"})
    shunned, favoured = (campaign.tally_of_run(env={"AFL_ADARARE_A1_FAVORED": factor},
                                               executions=60000) for factor in (0.02, 10))
    assert shunned.share_of(REDUNDANT) > 1.5 * favoured.share_of(REDUNDANT)


@pytest.mark.parametrize("setting", [{"ADARARE_PROFILE": "shadow"}, {"AFL_BANDIT": 0},
                                     {"AFL_ADARARE_MODE": "off"}], ids=["shadow", "0", "off"])
def test_the_users_mutator_fuzzes_alone_when_we_do_not_steer(tmp_path, setting):
    campaign = with_users_mutator(tmp_path, [seed(0)], setting)
    campaign.fuzz("-E", 2000)
    assert campaign.tally().by_lineage[RARE] > 1000


@on_both_hosts
def test_mutants_come_before_a_large_corpus_is_calibrated(tmp_path, host):
    seeds = [b"%d" % number for number in range(3000)]
    campaign = Campaign(tmp_path, build(tmp_path, "expression"), seeds,
                        {**host, "AFL_NO_STARTUP_CALIBRATION": 1})
    campaign.fuzz("-s", 1, "-E", 4000)
    rows = campaign.rows()
    assert total(rows, "stage_havoc_execs") > total(rows, "stage_calibration_execs") > 0


@on_both_hosts
def test_a_fixed_seed_repeats(tmp_path, host):
    def queue():
        assert "counted in executions" in campaign.fuzz("-s", 7, "-E", 20000).stderr
        return {hashlib.sha1(file.read_bytes()).digest()
                for file in campaign.instance.glob("queue/id*")}

    campaign = Campaign(tmp_path, build(tmp_path, "expression", compiler=WRAPPER), [b"(1+2)*34"],
                        host)
    first, second = queue(), queue()
    assert len(first & second) >= 0.9 * len(first) > 20
    assert_recomputes(campaign)


@pytest.mark.skipif(not afl_fuzz_has("AFL_SAN_ABSTRACTION"), reason="afl-fuzz has no -w")
def test_our_finds_are_ours_beside_a_sanitized_binary(tmp_path):
    sanitized = build(tmp_path / "asan", "expression", compiler=afl_tool("afl-clang-fast"),
                      env={"AFL_USE_ASAN": 1, "AFL_LLVM_ONLY_FSRV": 1})
    campaign = expression_campaign(tmp_path)
    rows = campaign.fuzz_until(
        lambda rows: len(rows) > 20 and not total(rows[-10:], "delta_bits"), "-w", sanitized)
    named = len(list(campaign.instance.glob("queue/*op:search-*")))
    assert total(rows, "stage_havoc_finds") == pytest.approx(named, abs=2) and named > 5


@pytest.mark.skipif(not afl_fuzz_has("AFL_FRAMESHIFT_DISABLE"), reason="afl-fuzz has no FrameShift")
def test_frameshift_leaves_our_inputs_alone(tmp_path):
    for name in ("echo", "witness"):
        run("cc", "-shared", "-fPIC", TARGETS / f"{name}_mutator.c", "-o", tmp_path / f"{name}.so")
    records = b"".join(bytes([kind, 6]) + b"record" for kind in range(12))
    campaign = Campaign(tmp_path, build(tmp_path, "records"),
                        [len(records).to_bytes(2, "little") + records])
    witnessed = campaign.fuzz_plain("-i", campaign.seeds, "-E", 100000, env={
        "AFL_CUSTOM_MUTATOR_LIBRARY": tmp_path / "witness.so", "WITNESSED": LIBRARY})
    assert re.search(r"changed [1-9]\d*, ran changed 0$", witnessed.stdout, re.MULTILINE)
    behind = campaign.fuzz_plain("-i", campaign.seeds, "-E", 100, env={
        "AFL_CUSTOM_MUTATOR_LIBRARY": f"{tmp_path}/echo.so;{LIBRARY}"})
    assert "FrameShift may overwrite" in behind.stderr


def test_the_search_goes_on_without_the_controller(tmp_path):
    campaign = expression_campaign(tmp_path)
    campaign.fuzz("-E", 20000, env={"AFL_BANDIT": 0})
    assert list(campaign.instance.glob("queue/*op:search-*"))
    assert not campaign.log.exists()


@on_both_hosts
def test_a3_gives_the_solver_more_time_than_a1(tmp_path, host):
    run(WRAPPER, "-O1", "-fsanitize=fuzzer", SOURCE / "tests/search/targets/locks.c", "-o",
        tmp_path / "locks")
    campaign = Campaign(tmp_path, tmp_path / "locks", [bytes(64)],
                        {**host, "AFL_ADARARE_POLICY": "round_robin_profile"})
    campaign.fuzz("-s", 1, "-E", 60000)
    a1, a3 = ([row for row in campaign.rows() if row["arm_id"] == arm] for arm in (0, 2))
    assert total(a3, "stage_solver_ms") > 2 * total(a1, "stage_solver_ms") > 0
    names = [file.name for file in campaign.instance.glob("queue/*op:search-*")]
    assert names and all(re.search(r",arm:A[1-5],op:search-", name) for name in names)
