"""The search stage inside real afl-fuzz."""

import re

import pytest

from harness.campaigns import (Campaign, complaints, needs_stock_afl, on_every_host, plateau_stages,
                               total)
from harness.programs import SOURCE, WRAPPER, afl_tool, run

LOCKS = SOURCE / "tests/search/targets/locks.c"


def locks_campaign(folder, env=None, compiler=WRAPPER, link_env=None):
    run(compiler, "-O1", "-fsanitize=fuzzer", LOCKS, "-o", folder / "locks", env=link_env)
    return Campaign(folder, folder / "locks", [bytes(64)], env)


def crashes(campaign, *options, **keywords):
    campaign.fuzz("-E", 30000, *options, **keywords)
    return int(campaign.stats()["saved_crashes"])


@on_every_host
def test_the_solver_opens_locks_that_stay_shut_without_it(tmp_path, host):
    campaign = locks_campaign(tmp_path, host)
    assert crashes(campaign, env={"AFL_ADARARE_SOLVER": 0}) == 0
    assert crashes(campaign, "--profile", "adarare") == 0
    campaign.fuzz_until_crash(env=plateau_stages())
    (crash,) = campaign.instance.glob("crashes/id*")
    method, parent = re.search(r",op:search-(\w+),from:(\d+)$", crash.name).groups()
    assert method == "solver"
    assert list(campaign.instance.glob(f"queue/id:{parent},*"))


def test_it_goes_on_after_a_resume(tmp_path):
    campaign = locks_campaign(tmp_path)
    assert crashes(campaign, "--profile", "adarare") == 0
    campaign.fuzz_until_crash(resume=True)
    assert list(campaign.instance.glob("crashes/id*"))


@pytest.mark.parametrize("build", [
    {"compiler": afl_tool("afl-clang-lto")},
    {"compiler": afl_tool("afl-clang-fast")},
    {"link_env": {"ADARARE_COMPARISONS": 0}},
], ids=["afl-clang-lto", "afl-clang-fast", "no-comparisons"])
def test_it_works_with_less_on_a_target_without_comparisons(tmp_path, build):
    campaign = locks_campaign(tmp_path, **build)
    assert not complaints(campaign.printed_until(
        lambda rows: len(rows) >= 10 and total(rows, "havoc_execs") > 0))


@needs_stock_afl
@pytest.mark.parametrize("percent", [30, 80])
def test_it_takes_its_share_of_the_executions(tmp_path, percent):
    campaign = locks_campaign(tmp_path, {"AFL_ADARARE_SEARCH": percent, "AFL_ADARARE_SOLVER": 0})
    rows = campaign.fuzz_until(lambda rows: total(rows, "execs") > 80000)
    # On a stock host, `havoc_execs` counts only the library's own.
    assert 100 * total(rows, "havoc_execs") / total(rows, "execs") == pytest.approx(percent, abs=5)
