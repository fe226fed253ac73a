"""What the first release's library and wrapper wrote."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from harness.campaigns import Campaign, at_least, complaints, plateau_stages, total
from harness.programs import ADARARE, SOURCE, WRAPPER, afl_tool, run
from harness.reference_controller import assert_recomputes

RELEASED = SOURCE / "tests/released/afl-fuzz"
FIRST_RELEASE = "2bc3cb07e9230e7878f5e34e485cea71a15726ec"


@pytest.fixture
def campaign(tmp_path):
    campaign = Campaign(tmp_path, tmp_path / "two_bugs", [])
    shutil.copytree(RELEASED, campaign.out)
    run(WRAPPER, "-g", "-O0", SOURCE / "tests/released/targets/two_bugs.c", "-o", campaign.target)
    return campaign


def ask(command, campaign):
    return json.loads(run(ADARARE, command, "--json", campaign.out).stdout)


def cells(log):
    return list(csv.DictReader(Path(log).read_text().splitlines()))


def test_it_opens_with_its_bugs(campaign):
    assert ask("status", campaign)["total"].items() >= {"execs": 8164, "edges": 7}.items()
    assert "every decision recomputes (20 windows)" in run(ADARARE, "audit", campaign.out).stdout
    report = ask("report", campaign)
    (schedule,) = report["schedules"]
    assert (schedule["steps"], schedule["stages"], len(schedule["models"])) == (20, [], 6)
    assert {bug["fault"] for bug in report["crashes"]["bugs"]} == {"SIGSEGV", "SIGABRT"}


def test_its_bugs_are_followed_to_their_fix(campaign):
    result = json.loads(run(ADARARE, "triage", "--json", campaign.out, "--", "true").stdout)
    stored = json.loads((RELEASED / ".adarare_bugs.json").read_text())
    assert (result["bugs"], result["not_reproduced"]) == ([], [])
    for old, new in zip(stored["bugs"], result["closed"], strict=True):
        assert new["state"] == "fixed" and new.items() >= old.items()


def test_it_resumes_with_every_row_and_column(campaign):
    old, (old_epoch,) = cells(campaign.log), campaign.snapshot()["epochs"]
    rows = campaign.fuzz_until(at_least(25), resume=True)
    assert [{column: row[column] for column in old[0]} for row in cells(campaign.log)[:20]] == old
    assert rows[19]["stage_afl_execs"] is None and total(rows[20:], "stage_havoc_execs") > 0
    first, second = campaign.snapshot()["epochs"]
    assert first["settings"].items() >= old_epoch["settings"].items()
    assert (second["first_window"], second["model"]) == (21, "carried")
    assert not list(campaign.instance.glob(".adarare*aside*"))
    assert_recomputes(campaign)
    assert f"recomputes ({len(rows)} windows)" in run(ADARARE, "audit", campaign.out).stdout


@pytest.mark.skipif(
    run("git", "-C", SOURCE, "cat-file", "-e", FIRST_RELEASE, check=False).returncode != 0,
    reason="the first release is not in this checkout's history")
def test_a_binary_of_its_wrapper_fuzzes_with_the_solver(tmp_path):
    run("git", "-C", SOURCE, "archive", "-o", tmp_path / "source.tar", FIRST_RELEASE)
    run("tar", "-xf", tmp_path / "source.tar", "--one-top-level", cwd=tmp_path)
    llvm = run(afl_tool("afl-clang-lto"), "-dumpversion").stdout.split()[-1].split(".")[0]
    # Unoptimised, with clang and with precompiled headers, it builds in the least time.
    with open(tmp_path / "source/CMakeLists.txt", "a") as project:
        print(f'include("{SOURCE}/cmake/precompile.cmake")', file=project)
    run("cmake", "-S", tmp_path / "source", "-B", tmp_path / "build", "-G", "Ninja",
        "-DCMAKE_BUILD_TYPE=None", f"-DADARARE_LLVM_VERSIONS={llvm}",
        env={"CXX": shutil.which(f"clang++-{llvm}")})
    run("ninja", "-C", tmp_path / "build", "-j1", "adarare-clang-lto", timeout=550)
    run(tmp_path / "build/bin/adarare-clang-lto", "-O1", "-fsanitize=fuzzer",
        SOURCE / "tests/search/targets/locks.c", "-o", tmp_path / "locks")
    campaign = Campaign(tmp_path, tmp_path / "locks", [bytes(64)])
    [complaint] = complaints(campaign.fuzz_until_crash(env=plateau_stages()).stderr)
    assert "there is no feedback beyond edges" in complaint
    assert list(campaign.instance.glob("crashes/*op:search-solver*"))
