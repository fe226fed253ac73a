"""`--share` between real ensembles and projects on one machine, and the view of their folder."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from ensemble.ensembles import Ensemble
from harness.browser import CHROMIUM, open_browser
from harness.programs import ADARARE, run
from harness.projects import build as build_families
from share.nodes import (TARGETS, Node, any_pack, ask, assert_each_skipped_once, build,
                         build_stall, is_published, spoil, states, totals)


@pytest.fixture
def target(tmp_path):
    return build(tmp_path / "bin/keys", "-O1")


@pytest.fixture
def share(tmp_path):
    return tmp_path / "the <share>"


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_finds_travel_earn_nothing_there_and_count_once(tmp_path, target, share):
    one, two = (Node(tmp_path, name, target, share) for name in ("one", "two"))
    with one.running(), two.running():
        for contents in (b"A find", b"A's twin", b"! crash"):
            one.find(contents)
        two.until_stored(b"A find")
        two.until_stored(b"! crash")
        two.find(b"! crash again")
        two.until_more_turns(2)
        assert not any(turn["new_edges"] or turn["raw_reward"] for turn in two.turns())
        assert two.edges().keys() == one.edges().keys()
        assert states(share) == {"one": "running", "two": "running"}

        reasons = spoil(share, any_pack(share))
        two.find(b"B is found last")
        two.until(lambda: all(name in two.output() for name in reasons))
        two.until_more_turns(3)
    assert_each_skipped_once(reasons, two.output())
    assert two.stored("corpus") == {b"seed", b"A find", b"B is found last"}
    assert [row["instance"] for row in two.inputs("crashes")] == ["node:one", "courier-1"]
    assert "every decision recomputes" in run(ADARARE, "audit", two.out).stdout

    answer = run(ADARARE, "status", "--json", share)
    assert_each_skipped_once(reasons, answer.stderr)
    status = json.loads(answer.stdout)
    assert (status["kind"], status["state"]) == ("share", "finished")
    assert [(row["state"], row["ending"]) for row in status["instances"]] == [
        ("gone", "interrupted")] * 2
    assert (*totals(share), status["total"]["edges"]) == (3, 2, len(two.edges()))

    before = snapshot(share)
    run(ADARARE, "cmin", "-o", tmp_path / "least", share, "--", target)
    assert {b"A find", b"B is found last"} <= set(snapshot(tmp_path / "least").values())
    assert snapshot(share) == before

    [bug] = ask("triage", share)["bugs"]
    assert (bug["function"], bug["count"]) == ("LLVMFuzzerTestOneInput", 2)
    assert "Bugs: 1 open" in run(ADARARE, "status", share).stdout
    report = ask("report", share)
    assert report["code"]["covered"] == report["histories"][0]["edges"][-1] == len(two.edges())
    assert [each["id"] for each in report["crashes"]["bugs"]] == [bug["id"]]
    if CHROMIUM:
        run(ADARARE, "report", share)
        with open_browser() as browser:
            browser.open(share / "report.html")
            assert "Nodes" in browser.texts("h3") and "2 nodes" in browser.text("header")


def test_other_builds_share_and_other_targets_do_not(tmp_path, target, share):
    one = Node(tmp_path, "one", target, share)
    with one.running():
        one.find(b"A")
        one.find(b"B")
    two = Node(tmp_path, "two", build(tmp_path / "other/keys", "-O0", "-DEXTRA"), share)
    with two.running():
        two.until_turns(1)
        assert two.stored("corpus") == {b"seed", b"A", b"B"}
        two.find(b"+ is new only in this build")
        two.find(b"C")
    assert ask("status", share)["total"]["edges"] == len(two.edges()) != len(one.edges())
    with one.running():
        one.until_more_turns(1)
    assert one.stored("corpus") == {b"seed", b"A", b"B", b"C"}
    assert ask("status", share)["total"]["edges"] == len(one.edges())

    before = snapshot(share)
    (tmp_path / "home").mkdir()
    (tmp_path / "home/letter").write_text("mine")
    for name, (words, program, folder) in enumerate((
            ("share folder of the target keys", shutil.copy(target, tmp_path / "locks"), share),
            ("a different program", build(tmp_path / "third/keys", "-DPREFIX=door_"), share),
            ("holds letter, and is not a share folder", target, tmp_path / "home"),
            ("folders apart", target, tmp_path / "3/my out/share"))):
        node = Node(tmp_path, str(name), program, folder)
        refused = node.run("-V", 0.1, check=False)
        assert refused.returncode == 1 and words in refused.stderr and not node.out.exists()
    assert snapshot(share) == before


def test_nothing_is_lost_in_a_kill_or_while_the_folder_is_away(tmp_path, target, share):
    stall = tmp_path / "stall"
    node = Node(tmp_path, "one", target, share,
                env={"LD_PRELOAD": build_stall(tmp_path), "STALL": stall})
    with node.running(stop=signal.SIGKILL):
        node.find(b"A is published")
        node.until(lambda: is_published(share, b"A is published"))
        stall.touch()
        node.find(b"B stays a draft")
        node.until(lambda: not stall.exists())
        node.find(b"! is never sent")
    assert totals(share) == (2, 0) and list(share.glob("packs/.draft-*"))

    away = share.rename(tmp_path / "away")
    with node.running("--no-create"):
        node.until_said("out of reach")
        node.find(b"C is found without it")
    assert node.output().count("out of reach") == 1 and not share.exists()
    assert "could not be published" in node.output() and (node.out / ".carol_unpublished").exists()

    older = shutil.copytree(away, tmp_path / "older")
    with node.running("--no-create"):
        node.until_said("out of reach")
        away.rename(share)
        node.until_said("within reach again")
        node.until(lambda: totals(share) == (4, 1))
        share.rename(away)
        older.rename(share)
        node.until(lambda: totals(share) == (4, 1))
    assert not (node.out / ".carol_unpublished").exists()
    assert states(share) == {"one": "gone"}


def test_a_silent_node_is_late_and_then_gone(tmp_path, target, share):
    node = Node(tmp_path, "one", target, share)
    with node.running(stop=signal.SIGKILL):
        node.until(lambda: is_published(share, b"seed") and list(share.glob("nodes/*.json")))
    for seconds, state in ((60, "running"), (300, "late"), (3000, "gone")):
        for file in share.glob("nodes/*.json"):
            beat = json.loads(file.read_text())
            file.write_text(json.dumps({**beat, "period_ms": 100_000, "unix_ms":
                                        int((share.stat().st_mtime - seconds) * 1000)}))
        status = ask("status", share)
        assert status["instances"][0]["state"] == state
        assert [each["kind"] for each in status["warnings"]] == ["silent"] * (state != "running")


# A FUSE mount that nobody serves: whatever touches it waits until this program ends.
HANG = """import ctypes, os, sys
options = f"fd={os.open('/dev/fuse', os.O_RDWR)},rootmode=40000,user_id=0,group_id=0"
libc = ctypes.CDLL(None)
assert libc.mount(b"hang", sys.argv[1].encode(), b"fuse", 0, options.encode()) == 0
print("mounted", flush=True)
sys.stdin.read()
libc.umount2(sys.argv[1].encode(), 2)
"""


def test_a_mount_that_hangs_holds_up_no_fuzzing(tmp_path, target, share):
    if run("unshare", "--mount", sys.executable, "-c", HANG, tmp_path, check=False).returncode:
        pytest.skip("it needs /dev/fuse, and the right to make a mount namespace")
    node = Node(tmp_path, "one", target, share)
    command = node.command
    node.command = lambda *options: ["unshare", "--mount", *command(*options)]
    with node.running() as process:
        node.until(lambda: is_published(share, b"seed"))
        with subprocess.Popen(["nsenter", "--mount", "--target", str(process.pid), sys.executable,
                               "-c", HANG, share], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as mount:
            assert mount.stdout.readline() == b"mounted\n"
            node.until_more_turns(3)
            node.find(b"A meanwhile")
            node.until_said("it does not answer")
            node.until_more_turns(1)
            assert not is_published(share, b"A meanwhile")
        node.until(lambda: is_published(share, b"A meanwhile"))


def test_copies_may_be_merged_in_any_order_and_compacted(tmp_path, target):
    sites = [tmp_path / "here", tmp_path / "there"]
    old = tmp_path / "old"
    for site, finds in zip(sites, ((b"A", b"B", b"! one"), (b"B", b"C", b"! one", b"! two"))):
        node = Node(tmp_path / "nodes", site.name, target, site)
        with node.running():
            for contents in finds:
                node.find(contents)
            # A file may vanish meanwhile, which rsync reports with 24.
            assert run("rsync", "-r", f"{site}/", old, check=False).returncode in (0, 24)
    sizes = []
    for _ in range(3):
        for source, goal in (sites, sites[::-1], (old, sites[0])):
            run("rsync", "-r", f"{source}/", goal)
        assert [totals(site) for site in sites] == [(4, 2)] * 2
        run(ADARARE, "cluster", "compact", sites[0])
        [pack] = sites[0].glob("packs/*.pack")
        sizes.append(pack.stat().st_size)
        assert totals(sites[0]) == (4, 2)
    assert max(sizes) < 1.5 * sizes[0]
    assert states(sites[0]) == {"here": "gone", "there": "gone"}

    newcomer = Node(tmp_path / "nodes", "new", target, sites[0])
    with newcomer.running():
        newcomer.until_turns(1)
    assert newcomer.stored("corpus") == {b"seed", b"A", b"B", b"C"}
    assert newcomer.stored("crashes") == {b"! one", b"! two"}
    assert list(sites[0].glob("packs/*.pack")) == [pack]


def test_a_project_shares_by_harness_and_has_one_view(tmp_path, share):
    shutil.copy(TARGETS / "keys.c", tmp_path)
    build_families(tmp_path, "--families", "context,coverage", script=(
        "sh", "-ec", '$CC $CFLAGS -c keys.c; $CXX $CXXFLAGS $LIB_FUZZING_ENGINE keys.o -o $OUT/a;'
        'cp $OUT/a $OUT/b'))
    for name, contents in (("a", "A for a"), ("a", "! in a"), ("b", "B for b"), ("b", "! in b")):
        (tmp_path / "seeds" / name).mkdir(parents=True, exist_ok=True)
        (tmp_path / "seeds" / name / contents).write_text(contents)

    def project(name, harnesses, *options):
        node = Ensemble(tmp_path / f"node {name}")
        node.command = lambda: [str(word) for word in (
            ADARARE, "project", "-o", tmp_path / name, "-j", 1, "--turn", 0.3, "--share", share,
            "--node", name, "--harnesses", ",".join(harnesses), *options, tmp_path / "bin")]
        with node.running():
            node.until(lambda: all(f"  {each}  finds" in node.output() for each in harnesses))
    project("one", "ab", "-i", tmp_path / "seeds")
    project("two", "b")
    imported = set(snapshot(tmp_path / "two/harnesses/b/corpus").values())
    assert b"B for b" in imported and b"A for a" not in imported
    assert os.listdir(tmp_path / "two/harnesses") == ["b"]

    status = ask("status", share)
    assert [row["name"] for row in status["harnesses"] + status["instances"]] == [
        "a", "b", "one", "two"]
    assert status["total"]["edges"] == sum(row["edges"] for row in status["harnesses"])
    assert status["total"]["execs"] == sum(row["execs"] for row in status["instances"]) > 0
    assert ask("report", share / "harnesses/b")["code"]["covered"] == (
        status["harnesses"][1]["edges"])
    assert [bug["harnesses"] for bug in ask("triage", share)["bugs"]] == [["a", "b"]]
    coverage = ask("coverage", share)
    assert [row["inputs"] for row in coverage["harnesses"]] == [
        row["corpus"] for row in status["harnesses"]]
    assert ask("report", share)["code"]["source_coverage"]["total"] == coverage["total"]
    run(ADARARE, "cmin", "-o", tmp_path / "least", share, "--", tmp_path / "bin/a")
    assert list((tmp_path / "least").iterdir())

    refused = run(ADARARE, "ensemble", "-o", tmp_path / "three", "--share", share, "--",
                  tmp_path / "bin/a", check=False)
    assert refused.returncode == 1 and "of a project" in refused.stderr
