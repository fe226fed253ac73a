"""The default profile under the options, seeds, targets and other mutators that users have."""

import contextlib

import pytest

from harness.campaigns import Campaign, at_least, complaints, total
from harness.hosts import afl_is_patched
from harness.leftovers import descendants, kill_whatever_runs, program_of
from harness.programs import ADARARE, SOURCE, WRAPPER, afl_tool, run
from harness.reference_controller import assert_recomputes

TARGETS = SOURCE / "tests/search/targets"
SCHEDULES = ["explore", "fast", "coe", "lin", "quad", "exploit", "mmopt", "rare", "seek"]


def build(folder, *words, env=None):
    run(WRAPPER, "-O1", *words, "-o", folder / "target", env=env)
    return folder / "target"


@pytest.fixture
def locks(tmp_path):
    return build(tmp_path, TARGETS / "locks.c", "-fsanitize=fuzzer")


def assert_opens_the_locks(campaign, *options, env=None):
    printed = campaign.fuzz_until_crash(*options, env=env)
    assert not complaints(printed.stderr)
    assert int(campaign.stats()["saved_crashes"]) == 1


def test_every_power_schedule_and_queue_order(tmp_path, locks):
    campaign = Campaign(tmp_path, locks, [bytes(64)])
    for options in [*(("-p", schedule) for schedule in SCHEDULES), ("-Z",), ("-M", "default")]:
        assert_opens_the_locks(campaign, *options)


@pytest.mark.parametrize("arguments", [[], ["@@"]], ids=["stdin", "file"])
def test_a_target_that_reads_its_input(tmp_path, arguments):
    target = build(tmp_path, TARGETS / "locks.c", TARGETS / "file_main.c")
    assert_opens_the_locks(Campaign(tmp_path, target, [bytes(64)], arguments=arguments))


@pytest.fixture
def cmplog(tmp_path):
    (tmp_path / "cmplog").mkdir()
    program = build(tmp_path / "cmplog", TARGETS / "locks.c", "-fsanitize=fuzzer",
                    env={"AFL_LLVM_CMPLOG": 1})
    yield program
    kill_whatever_runs(program)  # 4.04c leaves its CmpLog child behind, stopped


def test_beside_cmplog(tmp_path, locks, cmplog):
    probe = Campaign(cmplog.parent, locks, [bytes(64)])
    with probe.running("-c", cmplog) as fuzzer:
        probe.wait_until(at_least(1), fuzzer)
        programs = set(map(program_of, descendants(fuzzer.pid)))
    campaign = Campaign(tmp_path, locks, [bytes(64)])
    if locks.resolve() in programs or afl_is_patched():
        assert_opens_the_locks(campaign, "-c", cmplog)
    else:
        printed = campaign.fuzz("-E", 1000, "-c", cmplog).stderr
        assert printed.count(f"runs the CmpLog binary {cmplog} for every input") == 1


def test_a_cmplog_binary_that_is_the_target_too(tmp_path, cmplog):
    assert_opens_the_locks(Campaign(tmp_path, cmplog, [bytes(64)]), "-c", cmplog)


@pytest.mark.parametrize("seeds", [[b"", b"a"], [bytes(1 << 20)]], ids=["empty-and-1", "1MiB"])
def test_seeds_of_extreme_sizes(tmp_path, locks, seeds):
    assert_opens_the_locks(Campaign(tmp_path, locks, seeds), env={"AFL_DISABLE_TRIM": 1})


def beside_a_mutator(folder, target, habit):
    run("cc", "-shared", "-fPIC", f"-D{habit}", TARGETS / "meddler.c", "-o", folder / "other.so")
    return Campaign(folder, target, [bytes(64)],
                    {"AFL_CUSTOM_MUTATOR_LIBRARY": folder / "other.so"})


@pytest.mark.parametrize("habit", ["TRIMS", "DROPS", "MAKES_NOTHING"])
def test_a_second_mutator(tmp_path, locks, habit):
    assert_opens_the_locks(beside_a_mutator(tmp_path, locks, habit))


def test_a_second_mutator_that_rewrites_into_its_own_buffer(tmp_path, locks):
    cure = "AFL_POST_PROCESS_KEEP_ORIGINAL"
    at_risk = cure.encode() in afl_tool("afl-fuzz").read_bytes() and not afl_is_patched()
    campaign = beside_a_mutator(tmp_path, locks, "REWRITES")
    assert (f"set {cure}=1" in run(ADARARE, "fuzz", "-i", tmp_path / "absent", "-o", campaign.out,
                                   "--", locks, env=campaign.env, check=False).stderr) == at_risk
    assert_opens_the_locks(campaign, env={cure: 1} if at_risk else None)


def test_a_target_that_is_slower_than_a_window(tmp_path):
    target = build(tmp_path, TARGETS / "sluggard.c", TARGETS / "file_main.c")
    campaign = Campaign(tmp_path, target, [b"seed"], {"DELAY_MS": 70})
    rows = campaign.fuzz_until(at_least(15), "-t", 5000)
    assert {row["execs"] for row in rows} == {1}
    assert_recomputes(campaign)


def test_a_target_that_times_out_on_every_mutant(tmp_path):
    target = build(tmp_path, TARGETS / "sluggard.c", TARGETS / "file_main.c")
    campaign = Campaign(tmp_path, target, [b"seed"],
                        {"DELAY_MS": 9000, "ONLY_MUTANTS": 1, "AFL_HANG_TMOUT": 50})
    rows = campaign.fuzz_until(lambda rows: total(rows, "timeouts") > 40, "-t", 50)
    assert total(rows, "timeouts") > total(rows, "execs") / 2
    assert_recomputes(campaign)


def test_eight_instances_each_solve_and_log_for_themselves(tmp_path, locks):
    campaigns = [Campaign(tmp_path / str(number), locks, [bytes(64)]) for number in range(8)]
    with contextlib.ExitStack() as stack:
        running = []
        for number, campaign in enumerate(campaigns):
            campaign.out = tmp_path / "out"
            campaign.instance = campaign.out / f"node{number}"
            role = "-S" if number else "-M"
            running.append(stack.enter_context(campaign.running(role, campaign.instance.name)))
        for campaign, process in zip(campaigns, running):
            campaign.wait_until(lambda rows: rows[-1]["crashes"] > 0, process)
    for campaign in campaigns:
        assert_recomputes(campaign)
