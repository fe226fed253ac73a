"""Optimised builds through the wrapper rank their call sites alike with and without sanitizers."""

import pytest

from cloning.builds import build
from harness.points_to import ASAN, TARGETS, UBSAN, assert_sound, clang, each_llvm, link
from harness.programs import WRAPPER, run

# Each is flags and variables.
PLAIN = ([], {})
SANITIZERS = [([], {"AFL_USE_ASAN": 1}), ([], {"AFL_USE_UBSAN": 1}), ([UBSAN], {})]


def ranks(folder, *arguments, env):
    sites = build(folder / "program", "-gline-tables-only", *arguments, env=env).report["sites"]
    return sorted((site["line"], site["callee"], len(site["objects"]), site["priority"],
                   site["demoted"]) for site in sites)


@pytest.mark.parametrize("level", ["-O1", "-O2", "-O3"])
def test_priorities_are_equal_where_nothing_is_inlined(level, tmp_path):
    source = TARGETS / "records.c"
    plain = ranks(tmp_path, level, source, env={})
    assert len(plain) >= 40
    assert len({priority for _, _, _, priority, _ in plain}) >= 10
    for flags, env in SANITIZERS:
        assert ranks(tmp_path, level, *flags, source, env=env) == plain, (flags, env)


def test_a_string_in_two_files_is_one_object(tmp_path):
    source, second = TARGETS / "messages.c", tmp_path / "second.o"
    for flags, env in [PLAIN, *SANITIZERS]:
        run(WRAPPER, "-O2", "-gline-tables-only", "-DSECOND", *flags, "-c", source, "-o", second,
            env=env)
        sites = ranks(tmp_path, "-O2", *flags, source, second, env=env)
        priorities = [priority for _, callee, _, priority, _ in sites if callee == "say"]
        assert priorities == pytest.approx([1 / 3, 1 / 3, 2 / 3]), (flags, env)


@each_llvm
def test_only_predicted_pointers_are_passed(llvm, tmp_path):
    for flags in (["-O2"], ["-O2", ASAN], ["-O2", UBSAN]):
        assert_sound(llvm, link(llvm, TARGETS / "records.c", tmp_path, *flags), *flags, at_least=40)


@each_llvm
def test_either_copy_of_a_string_is_predicted(llvm, tmp_path):
    source, second = TARGETS / "messages.c", tmp_path / "second.o"
    clang(llvm, "-flto", "-DSECOND", ASAN, "-c", source, "-o", second)
    assert_sound(llvm, link(llvm, source, tmp_path, ASAN, second), ASAN, at_least=3)
