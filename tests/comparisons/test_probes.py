"""What gets a probe, and what a site's gauge logs."""

from pathlib import Path

import pytest

from comparisons.segment import NEW_ENTRY, WATCHED, Segment, read_table
from harness.program_maps import inspect_json
from harness.programs import WRAPPER, run

HUGE = 2**31 - 1


def build(path, *flags, **variables):
    run(WRAPPER, "-O2", *flags, Path(__file__).parent / "targets/probes.c", "-o", path,
        env=variables)
    return path


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(tmp_path_factory.mktemp("probes") / "probes")


@pytest.mark.parametrize("flags", [[], ["-fsanitize=address"]], ids=["plain", "asan"])
def test_indexes_tables_sizes_and_loops_are_shown(tmp_path, flags):
    with Segment(build(tmp_path / "probes", *flags)) as segment:
        segment.arm_all(probes=True)
        segment.run("7")
        assert [(record.site.role, record.left, record.right) for record in segment.integers()] == [
            ("table", 7, 12), ("index", 7, 100), ("amount", 7, HUGE), ("amount", 7, HUGE)]


def test_a_watched_site_logs_only_what_beats_all_earlier_runs(program):
    with Segment(program) as segment:
        segment.gauge()
        segment.arm_all(WATCHED, probes=True)

        def gains(number):
            segment.set_counts(0, 0)
            segment.run(number)
            assert not segment.integers()
            return segment.gains()

        assert gains("5") == [NEW_ENTRY, 95, HUGE - 5, HUGE - 5]
        assert gains("5") == []
        assert gains("3") == [NEW_ENTRY]
        assert gains("6") == [NEW_ENTRY, 94, HUGE - 6, HUGE - 6]


def test_a_string_gains_by_a_longer_match_or_a_nearer_byte(tmp_path):
    (tmp_path / "word.c").write_text(
        "#include <string.h>\n"
        'int main(int count, char** words) { return !strcmp(words[1], "keyword"); }\n')
    run(WRAPPER, "-O1", tmp_path / "word.c", "-o", tmp_path / "word")
    with Segment(tmp_path / "word") as segment:
        segment.gauge(tests=True)
        segment.arm_all(WATCHED)

        def gains(word):
            segment.set_counts(0, 0)
            segment.run(word)
            return bool(segment.gains())

        assert [word for word in ["", "A", "0", "j", "l", "k!", "k", "ka", "j"] if gains(word)] == [
            "", "A", "j", "k!", "ka"]


def test_probes_are_counted_apart_and_can_be_left_out(program, tmp_path):
    found = inspect_json(program)
    assert found["probe_count"] == 4
    without = build(tmp_path / "without", ADARARE_PROBES=0)
    assert len(read_table(without)[2]) == found["comparison_count"]
