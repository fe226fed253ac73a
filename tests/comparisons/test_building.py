"""Which programs get which sites, and what stays as it was."""

import struct
from pathlib import Path

import pytest

from comparisons.segment import Segment, read_table, table_offset
from harness.program_maps import Mapped, inspect_json
from harness.programs import ADARARE, WRAPPER, WRAPPER_CXX, afl_tool, run

TARGETS = Path(__file__).parent / "targets"
INPUT = "some text"
TAGS = [(int.from_bytes(word, "little"), 0x21474154) for word in (b"some", b" tex")]


def build(path, *flags, source="parser.c", **variables):
    run(WRAPPER_CXX if source.endswith(".cpp") else WRAPPER, "-O2", "-fno-builtin-strcmp", *flags,
        TARGETS / source, "-o", path, env={"ADARARE_CS_FILL": 1, **variables})
    return path


def recorded(program, *arguments):
    with Segment(program) as segment:
        segment.arm_all()
        printed = segment.run(*arguments, input=INPUT)
        return printed, segment.integers(), segment.strings()


def operands(records):
    return [(record.left, record.right) for record in records]


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    return build(tmp_path_factory.mktemp("parser") / "parser")


def test_a_clone_has_its_own_site_and_chores_have_none(parser):
    _, integers, strings = recorded(parser)
    assert operands(integers) == TAGS
    assert integers[0].number != integers[1].number
    assert operands(strings) == [(b"some text\0", b"a long keyword\0")]


def test_coverage_and_the_program_map_are_as_without(parser, tmp_path):
    with_sites = Mapped(build(tmp_path / "with"))
    without = Mapped(build(tmp_path / "without", ADARARE_COMPARISONS=0))
    assert table_offset(without.path) < 0
    assert with_sites.map == without.map
    inputs = [b"x", b"some text", b"TAG!TAG!", b"a long keyword\0"]
    assert with_sites.traces(inputs) == without.traces(inputs)
    for shown in with_sites.path.with_suffix(".traces").iterdir():
        assert shown.read_text() == (tmp_path / "without.traces" / shown.name).read_text()
    assert with_sites.path.read_bytes() == parser.read_bytes()


@pytest.mark.parametrize("variables", [{}, {"AFL_EARLY_FORKSERVER": 1}])
def test_runs_under_a_fork_server_are_recorded(parser, tmp_path, variables):
    (tmp_path / "in").mkdir()
    for name in "abc":
        (tmp_path / "in" / name).write_text(INPUT)
    with Segment(parser) as segment:
        segment.arm_all()
        run(afl_tool("afl-showmap"), "-q", "-t", "5000", "-i", tmp_path / "in", "-o",
            tmp_path / "out", "--", parser, env={**segment.env, **variables})
        assert operands(segment.integers()) == TAGS * 3


@pytest.mark.parametrize("flags", ["-static", "-no-pie", "-Wl,--gc-sections,-s",
                                   "-fsanitize=address", "-fsanitize=undefined"])
def test_other_links_record_the_same(parser, tmp_path, flags):
    program = build(tmp_path / "parser", flags)
    _, integers, strings = recorded(program)
    assert operands(integers) == TAGS
    assert operands(strings) == [(b"some text\0", b"a long keyword\0")]
    if "sanitize" in flags:
        assert read_table(program)[0] != read_table(parser)[0]


@pytest.mark.parametrize("variable", ["AFL_LLVM_CMPLOG", "AFL_LLVM_LAF_ALL", "AFL_DONT_OPTIMIZE"])
def test_other_instrumentation_goes_with_it(tmp_path, variable):
    flags = ["-O0"] if variable == "AFL_DONT_OPTIMIZE" else []
    program = build(tmp_path / "parser", *flags, **{variable: 1})
    assert recorded(program)[1]
    assert run(program, input="TAG!TAG!").stdout == "tag\ntag\n"


def test_a_denied_function_has_no_sites(tmp_path):
    (tmp_path / "deny").write_text("fun: check_tag\n")
    _, integers, strings = recorded(build(tmp_path / "parser", AFL_LLVM_DENYLIST=tmp_path / "deny"))
    assert not integers and len(strings) == 1


def test_the_program_may_use_the_names_of_the_library(tmp_path):
    program = build(tmp_path / "namesakes", "-fno-builtin", source="namesakes.c")
    printed, integers, strings = recorded(program)
    [four] = struct.unpack("<I", struct.pack("<f", 4))
    assert (printed, operands(integers), strings) == ("four\n", [(1, 4242), (four, four)], [])


def test_sites_in_handlers_and_at_invokes_and_tail_calls(tmp_path):
    program = build(tmp_path / "awkward", "-Wl,-mllvm,-verify-machineinstrs", source="awkward.cpp")
    printed, integers, strings = recorded(program, "8738", "8738")
    assert printed == "forwarded\ncaught\n"
    assert {(0x2222, 0x1111), (0x2222, 0x2222)} <= set(operands(integers))
    assert operands(strings) == [(b"8738\0", b"1234567"), (b"8738\0", b"invoked\0"),
                                 (b"8738\0", b"8738\0")]


@pytest.mark.parametrize("version", [1, 2])
def test_a_table_of_an_earlier_format_is_read(tmp_path, version):
    parser = build(tmp_path / "parser", ADARARE_PROBES=0)
    data = bytearray(parser.read_bytes())
    struct.pack_into("<I", data, table_offset(parser) + 4, version)
    struct.pack_into("<I", data, table_offset(parser) + 16, 0xf0000)
    (tmp_path / "older").write_bytes(data)
    assert inspect_json(tmp_path / "older")["comparison_count"] == len(read_table(parser)[2])


def test_inspect_counts_the_sites(parser):
    count = sum(site.role == "test" for site in read_table(parser)[2])
    assert inspect_json(parser)["comparison_count"] == count
    assert f"  comparisons   {count}\n" in run(ADARARE, "inspect", parser).stdout


@pytest.mark.parametrize("offset, number, message", [
    (0, 0, "is damaged"), (4, 0, "is damaged"), (4, 4, "have format 4"), (16, 4096, "is damaged"),
    (20, 2**32 - 1, "is damaged"), (20, 1, "is damaged"), (24, 6, "is damaged")])
def test_a_damaged_or_newer_table_is_refused(parser, tmp_path, offset, number, message):
    data = bytearray(parser.read_bytes())
    struct.pack_into("<I", data, table_offset(parser) + offset, number)
    (tmp_path / "changed").write_bytes(data)
    result = run(ADARARE, "inspect", tmp_path / "changed", check=False)
    assert result.returncode != 0 and message in result.stderr
