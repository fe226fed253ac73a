"""What cloning is for: coverage that knows who called."""

from cloning.builds import TARGETS, build, build_plain

SOURCE = TARGETS / "two_callers.c"


def news_in_the_last_pair(program):
    """Both callers and both paths have been seen, but not the trailer with an x."""
    seen = program.coverage("hx") | program.coverage("h.") | program.coverage("t.")
    return program.coverage("tx") - seen


def test_an_input_that_is_new_only_by_its_caller_is_new_coverage(tmp_path):
    for level in ("-O0", "-O2"):
        assert not news_in_the_last_pair(build_plain(tmp_path / "plain", level, SOURCE))
        cloned = build(tmp_path / "cloned", level, SOURCE)
        assert cloned.clones() == {"parse.pcs.1"}
        assert news_in_the_last_pair(cloned)


def test_policy_off_gives_the_coverage_of_afl_clang_lto(tmp_path):
    plain = build_plain(tmp_path / "plain", SOURCE)
    off = build(tmp_path / "off", SOURCE, policy="off")
    assert not off.clones()
    assert off.map_size() == plain.map_size()
    for text in ("hx", "h.", "t.", "tx"):
        assert off.coverage(text) == plain.coverage(text)


def test_sanitizers_cmplog_and_laf_leave_the_clones_as_they_are(tmp_path):
    for variable in ("AFL_USE_ASAN", "AFL_USE_UBSAN", "AFL_LLVM_CMPLOG", "AFL_LLVM_LAF_ALL"):
        program = build(tmp_path / "program", SOURCE, env={variable: 1})
        assert program.clones() == {"parse.pcs.1"}, variable
        assert [site["priority"] for site in program.sites("parse")] == [0.5, 0.5], variable
