"""Comparisons of each hard kind, and a harness's own mutator, inside real afl-fuzz."""

import string

import pytest

from harness.campaigns import Campaign, complaints
from harness.programs import SOURCE, WRAPPER, WRAPPER_CXX, compile_once

TARGETS = SOURCE / "tests/search/targets"
PUZZLES = ["object", "wide", "real", "lengthy", "indirect", "numerals", "sum", "records"]


def crash_of(campaign, *options, executions=400_000, **env):
    """The crashes' names, and what was printed."""
    printed = campaign.fuzz_until_crash(*options, executions=executions, env=env)
    return "".join(file.name for file in campaign.instance.glob("crashes/id*")), printed.stderr


@pytest.mark.parametrize("level, seed", [
    ("-O0", b"a" * 99), ("-O2", string.ascii_letters.encode() * 2)], ids=["O0", "O2"])
@pytest.mark.parametrize("puzzle", PUZZLES)
def test_the_solver_passes(tmp_path, puzzle, level, seed):
    target = compile_once(tmp_path / "puzzles", WRAPPER_CXX, "-std=c++17", level,
                          "-fsanitize=fuzzer", TARGETS / "puzzles.cpp")
    name, printed = crash_of(Campaign(tmp_path, target, [seed], {"PUZZLE": puzzle}))
    assert name and not complaints(printed)


def sealed(folder, main="-fsanitize=fuzzer", *flags):
    target = compile_once(folder / "sealed", WRAPPER, "-O1", main, *flags,
                          TARGETS / "sealed.c", env={"ADARARE_SANITIZE": None})
    return Campaign(folder, target, [bytes(12), b"another seed"])


def test_a_harness_mutates_for_itself_or_is_said_not_to(tmp_path):
    campaign = sealed(tmp_path)
    for batches in (0, 1):
        name, printed = crash_of(campaign, AFL_ADARARE_BATCH=batches)
        assert name and "mutator" not in printed
        assert list(campaign.instance.glob("*/id*op:search-harness*"))
    assert not crash_of(campaign, executions=30_000, AFL_ADARARE_HARNESS_MUTATOR=0)[0]
    name, printed = crash_of(campaign, "--profile", "adarare", executions=100)
    assert printed.count("the harness's own mutator is not used") == 1


def test_a_mutator_that_crashes_is_started_again_and_is_no_bug_of_the_target(tmp_path):
    campaign = sealed(tmp_path)
    printed = campaign.fuzz("-E", 8000, env={"FRAGILE": 1}).stderr
    assert printed.count("crashed or hung, and is started again") == 1
    assert all(file.read_bytes()[9] > 0xf0 for file in campaign.instance.glob("crashes/id*"))


def test_a_harness_with_a_loop_of_its_own_crosses_for_itself(tmp_path):
    assert crash_of(sealed(tmp_path, SOURCE / "benchmarks/targets/afl_main.c", "-DCROSSES"))[0]
