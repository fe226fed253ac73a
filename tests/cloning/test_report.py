"""ADARARE_CS_REPORT."""

import json
import os
from collections import Counter

import pytest

from cloning.builds import TARGETS, build
from harness.programs import WRAPPER, run

SOURCE = TARGETS / "two_callers.c"


def test_the_report_describes_each_direct_call(tmp_path):
    program = build(tmp_path / "program", SOURCE)
    report = program.report
    assert (report["format"], report["policy"], report["clones"]) == (1, "predictive", 1)
    assert report["edges_before"] < report["edges_after"] <= report["budget"]
    assert report["budget"] == report["edges_before"] + 512
    assert len(report["sites"]) == 4

    lines = SOURCE.read_text().splitlines()
    for site in report["sites"]:
        assert site["file"].endswith("two_callers.c")
        assert f"{site['callee']}(" in lines[site["line"] - 1]
    assert [(site["caller"], len(site["objects"]), site["cloned"], site["reason"])
            for site in program.sites("parse")] == [
        ("load_header", 1, True, None), ("load_trailer", 1, False, "last_use")]


def test_priorities_follow_from_the_reported_objects(tmp_path):
    for analysis in ("flow", "andersen"):
        program = build(tmp_path / "program", "-O0", TARGETS / "shapes.c", analysis=analysis)
        assert {site["caller"]: site["priority"] for site in program.sites("mix")} == {
            "mix_ab": 0.75, "mix_a": 0, "mix_acd": 1.5, "mix_aa": 0}
        for site in program.report["sites"]:
            peers = program.sites(site["callee"])
            appearances = Counter(item for peer in peers for item in peer["objects"])
            absences = sum(len(peers) - appearances[item] for item in site["objects"])
            assert site["priority"] == pytest.approx(absences / len(peers))


def test_any_file_name_makes_valid_json(tmp_path):
    for name, reported in [(b'a "b"\\\xc3\xa9.c', 'a "b"\\\u00e9.c'), (b"\xff.c", "\ufffd.c")]:
        source = tmp_path / os.fsdecode(name)
        source.write_text(SOURCE.read_text())
        assert build(tmp_path / "program", source).sites("parse")[0]["file"].endswith(reported)


def test_a_report_that_cannot_be_written_fails_the_link(tmp_path):
    result = run(WRAPPER, SOURCE, "-o", tmp_path / "program", check=False,
                 env={"ADARARE_CS_REPORT": tmp_path / "absent/report.json"})
    assert result.returncode != 0
    assert "ADARARE_CS_REPORT" in result.stderr and "No such file" in result.stderr


def test_a_report_is_written_through_a_link(tmp_path):
    (tmp_path / "program.json").symlink_to("kept.json")
    build(tmp_path / "program", SOURCE)
    assert json.loads((tmp_path / "kept.json").read_text())["format"] == 1
