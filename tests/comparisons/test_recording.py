"""What a program writes to the log."""

from pathlib import Path

import pytest

from comparisons.segment import ARMED_AT, BYTES_CAPACITY, INTEGER_CAPACITY, Segment, Site
from harness.programs import WRAPPER, run


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("kinds") / "kinds"
    run(WRAPPER, "-O2", "-fno-builtin", "-fno-unroll-loops", "-pthread",
        Path(__file__).parent / "targets/kinds.c", "-o", path)
    return path


@pytest.fixture
def segment(program):
    with Segment(program) as made:
        yield made


def test_integers_of_each_width_and_order(segment):
    segment.arm_all()
    assert segment.run("integers", "0xf1f2f3f4f5f6f7f8") == "32\nsigned\nunsigned\n"
    *with_constants, last = segment.integers()
    assert [record[1:] for record in with_constants] == [
        (Site("equal", 1, False, True, []), 0xf8, 0xa7),
        (Site("equal", 2, False, True, []), 0xf7f8, 0xbeef),
        (Site("equal", 4, False, True, []), 0xf5f6f7f8, 0xcafef00d),
        (Site("equal", 8, False, True, []), 0xf1f2f3f4f5f6f7f8, 0x1122334455667788),
        (Site("less", 4, True, True, []), 0xf5f6f7f8, 2**32 - 5000),
        (Site("less_or_equal", 4, False, True, []), 0xf5f6f7f8, 123456)]
    assert last.site == Site("equal", 4, False, False, [])
    assert {last.left, last.right} == {0xf5f6f7f8, 77}


def test_a_switch_has_its_cases_in_the_table(segment):
    segment.arm_all()
    segment.run("switch", "-3")
    assert [record[1:] for record in segment.integers()] == [
        (Site("switch", 4, False, True, [9, 70000, 2**32 - 2]), 2**32 - 3, 0)]


def test_each_library_call(segment):
    segment.arm_all()
    segment.run("calls", "the input")
    assert [(record.site.kind, record.left, record.right) for record in segment.strings()] == [
        ("string", b"the inp", b"1234567"),
        ("memory", b"the in", b"MA\0GIC"),
        ("string", b"the input\0", b"keyword\0"),
        ("string", b"the ", b"pref"),
        ("string", b"the input\0", b"AnyCase\0"),
        ("string", b"the i", b"SomeC"),
        ("string", b"the input\0", b"needle\0"),
        ("memory", b"the", b"pin"),
        ("string", b"the input\0", b"0123456789abcdefghijklmnopqrstuv")]
    assert all(record.site.constant for record in segment.strings())
    assert not segment.integers()


@pytest.mark.parametrize("end, recorded", [("", b"\0"), ("wx!", b"wx!\0"), ("wxyz", b"wxyz\0")])
def test_a_long_comparison_shows_the_block_in_which_it_ends(segment, end, recorded):
    segment.arm_all()
    segment.run("calls", "0123456789abcdefghijklmnopqrstuv" + end)
    assert segment.strings()[-1][2:] == (recorded, b"wxyz\0")


def test_a_page_is_entered_only_if_the_call_must_enter_it(segment):
    segment.arm_all()
    assert segment.run("page", "head") == "nothing\nterminated\n"
    assert [record.left for record in segment.strings()] == [
        b"head\0", b"headTail\0", b"head", b"", b"hea\0"]


def test_nothing_is_written_while_unarmed(segment):
    for case in ("integers", "switch", "calls", "repeats"):
        segment.run(case, "an input")
    assert not any(segment.memory)


def test_a_site_counts_down_alone(segment):
    segment.arm_all(1)
    segment.run("repeats", "5")
    site = next(record.number for record in segment.integers() if record.right == 0x5eed5eed)
    for times in (7, 254):
        segment.arm_all(0)
        segment.set_counts(0, 0)
        segment.armed[site] = times
        segment.run("repeats", "5")
        assert [record.number for record in segment.integers()] == [site] * times
        assert segment.armed[site] == 0 and not segment.strings()


@pytest.mark.parametrize("case", ["repeats", "threads"])
def test_the_log_fills_to_its_end_and_no_further(segment, case):
    segment.arm_all()
    segment.set_counts(INTEGER_CAPACITY - 2, BYTES_CAPACITY - 2)
    segment.run(case, "5")
    assert segment.counts() == (INTEGER_CAPACITY, BYTES_CAPACITY)
    assert segment.strings()[-1][2:] == (b"5\0", b"again\0")
    assert segment.integers()[0][2:] == (0, 0)
    assert segment.armed[segment.strings()[-1].number] < 254
    assert not any(segment.memory[ARMED_AT + len(segment.sites):])


def test_a_thread_that_is_overtaken_does_not_set_the_count_back(program):
    # The first write to a new segment takes a page fault, in which other threads may fill the log.
    for _ in range(300):
        with Segment(program) as segment:
            segment.arm_all()
            segment.set_counts(INTEGER_CAPACITY - 2, BYTES_CAPACITY - 2)
            segment.run("threads", "5")
            assert segment.counts() == (INTEGER_CAPACITY, BYTES_CAPACITY)


@pytest.mark.parametrize("count", [INTEGER_CAPACITY, 2**31, 2**32 - 1])
def test_a_full_or_scribbled_log_only_counts_down(segment, count):
    segment.arm_all(3)
    segment.set_counts(count, count)
    segment.run("calls", "an input")
    segment.run("integers", "5")
    assert segment.counts() == (count, count)
    assert not any(segment.memory[8:ARMED_AT])
    assert list(segment.armed).count(2) == 15


def test_recording_keeps_the_registers(segment, program):
    segment.arm_all()
    assert segment.run("keep", "987654321") == run(program, "keep", "987654321").stdout
    assert sum(record.right == 0x600df00d for record in segment.integers()) == 50


@pytest.mark.parametrize("value", ["", "x", "-1", "2147483647"])
def test_a_bad_id_is_ignored(segment, value):
    segment.arm_all()
    segment.env[segment.variable] = value
    assert segment.run("calls", "keyword") == "strcmp\n"
    assert segment.counts() == (0, 0)
