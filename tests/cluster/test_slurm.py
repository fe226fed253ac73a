"""`adarare cluster` on a real Slurm. ADARARE_TEST_CLUSTER=1 adds what waits for Slurm's timers."""

import json
import os
import shutil
import tempfile
import time
from pathlib import Path

import pytest

from cluster.rig import Cluster, skip_without_namespaces
from engines.instances import wait_for
from ensemble.ensembles import table
from share.nodes import (any_pack, ask, assert_each_skipped_once, build, build_stall, is_published,
                         spoil, states, totals)

IS_LONG = bool(os.environ.get("ADARARE_TEST_CLUSTER"))
long_form = pytest.mark.skipif(not IS_LONG, reason="`make test-cluster` runs it")
ODD = "it's \"$(touch pwned)\" `x` #\\%j *"
PERIOD = 4 if IS_LONG else 1

# An engine whose finds are the files that a test posts to its machine.
COURIER = """#!/bin/sh
while sleep 0.05; do
  for file in "$1/$(hostname)"-*; do [ -f "$file" ] && mv "$file" "$2/finds/"; done
done
"""


@pytest.fixture(scope="module")
def cluster():
    skip_without_namespaces()
    # The path of a socket must be short.
    with tempfile.TemporaryDirectory(prefix="slurm-") as folder:
        made = Cluster(Path(folder))
        try:
            made.start()
            yield made
        finally:
            made.stop()


class Campaign:
    def __init__(self, cluster, folder):
        self.cluster = cluster
        self.folder = folder
        self.share = folder / "mount" / ODD
        self.scratch = folder / "local disk"
        self.target = build(folder / "my bin/keys", "-O1")
        self.stall = folder / "stall"
        self.scratch.mkdir()
        (folder / "mail").mkdir()
        (folder / "seed").write_text("seed")
        (folder / "courier").write_text(COURIER)
        (folder / "courier").chmod(0o755)
        (folder / "courier.env").write_text("FORMAT=1\nBUILD=context\nFINDS=finds/*\n"
                                            f"COMMAND={folder}/courier {folder}/mail {{folder}}\n")

    def submit(self, *options, period=PERIOD, **keywords):
        return self.cluster.adarare(
            "submit", "-o", self.share, "--scratch", self.scratch, "--exchange", period,
            "-i", self.folder / "seed", "--engines", self.folder / "courier.env", "--wait", 120,
            "--cores", 1, *options, "--", self.target,
            env={"LD_PRELOAD": build_stall(self.folder), "STALL": self.stall}, **keywords)

    def until(self, condition):
        return wait_for(lambda: condition() or time.sleep(0.1), seconds=240)

    def until_fuzzing(self, count):
        """Each node's name, by its host."""
        def fuzzing():
            jobs = {job["host"]: job["node"] for job in self.cluster.jobs(self.share)
                    if (job["state"], job["report"]) == ("RUNNING", "fuzzing")}
            return len(jobs) == count and jobs
        return self.until(fuzzing)

    def post(self, host, contents):
        (self.folder / "draft").write_bytes(contents)
        (self.folder / "draft").rename(self.folder / "mail" / f"{host}-{contents.hex()}")

    def out(self, node):
        [work] = self.scratch.glob(f"*-{node}")
        return work / "out"

    def holds(self, node, contents):
        return any(file.read_bytes() == contents for file in self.out(node).glob("c[or]*/*"))

    def log(self, node):
        return (self.out(node).parent / "log").read_text()

    def slurm(self, *command):
        return self.cluster.on("head", *command).stdout


@pytest.fixture
def campaign(cluster, tmp_path):
    made = Campaign(cluster, tmp_path)
    yield made
    made.slurm("scancel", "--user=root")
    made.until(lambda: not made.slurm("squeue", "--noheader"))


def test_two_nodes_share_and_lose_nothing(cluster, campaign):
    share = campaign.share
    first = json.loads(campaign.submit("--json", f"--sbatch=--account={ODD}").stdout)
    assert [job["report"] for job in first["jobs"]] == ["fuzzing"]
    assert campaign.slurm("squeue", "-ho%a") == ODD + "\n"
    campaign.submit()
    nodes = campaign.until_fuzzing(2)
    one, two = nodes["n1"], nodes["n2"]

    campaign.post("n1", b"A travels")
    campaign.post("n1", b"! travels")
    campaign.until(lambda: campaign.holds(two, b"A travels") and campaign.holds(two, b"! travels"))
    if IS_LONG:
        found, arrived = (max(file.stat().st_mtime for file in campaign.out(node).glob(pattern))
                          for node, pattern in ((one, "instances/*/finds/*"), (two, "corpus/*")))
        print(f"The find took {(arrived - found) / PERIOD:.2f} periods.")
        assert arrived - found <= 2 * PERIOD
    assert states(share) == {one: "running", two: "running"}

    reasons = spoil(share, any_pack(share))
    campaign.until(lambda: all(name in campaign.log(two) for name in reasons))

    campaign.stall.touch()
    campaign.post("n1", b"B is half published")
    campaign.until(lambda: not campaign.stall.exists())
    cluster.kill("n1")
    assert totals(share) == (2, 1) and list(share.glob("packs/.draft-*"))
    if not IS_LONG:
        campaign.slurm("scontrol", "update", "NodeName=n1", "State=DOWN", "Reason=dead")
    campaign.until(lambda: "PENDING" in [job["state"] for job in cluster.jobs(share)])

    # The requeued job starts while the folder is away.
    away = share.rename(campaign.folder / "away")
    cluster.add_node("n1")
    campaign.post("n1", b"C is found without it")
    campaign.post("n2", b"! is found without it")
    campaign.until(lambda: campaign.holds(one, b"C is found without it") and
                   campaign.holds(two, b"! is found without it") and
                   "out of reach" in campaign.log(two))
    away.rename(share)
    campaign.until(lambda: campaign.holds(two, b"B is half published") and
                   campaign.holds(two, b"C is found without it") and
                   campaign.holds(one, b"! is found without it"))
    turns = table(campaign.out(two) / ".carol_decisions.csv")
    assert turns and not any(turn["raw_reward"] or turn["new_edges"] for turn in turns)
    assert_each_skipped_once(reasons, campaign.log(two))

    campaign.post("n2", b"D is found last")
    campaign.until(lambda: campaign.holds(two, b"D is found last"))
    ended = json.loads(cluster.adarare("cancel", "--json", share).stdout)["jobs"]
    assert [job["report"] for job in ended] == ["ended"] * 2
    assert totals(share) == (5, 2) and states(share) == {one: "gone", two: "gone"}
    assert [bug["count"] for bug in ask("triage", share)["bugs"]] == [2]
    assert "sharing through" in (share / f"logs/{two}.log").read_text()
    assert not os.listdir(campaign.scratch) and not list(campaign.folder.rglob("pwned"))


def test_what_cannot_work_on_a_node_is_refused_at_once(cluster, campaign):
    def refusal(*options):
        refused = campaign.submit("--sbatch=--nodelist=n2", *options, check=False)
        assert refused.returncode == 1
        return refused.stderr
    assert "invalid partition" in refusal("--partition", "absent").lower()

    (campaign.folder / "mount").mkdir(exist_ok=True)
    cluster.on("n2", "mount", "-t", "tmpfs", "none", campaign.folder / "mount")
    assert "failed on n2: it cannot see or write" in refusal()
    cluster.on("n2", "umount", campaign.folder / "mount")

    # The target needs a library that only the head has.
    library = campaign.folder / "lib"
    library.mkdir()
    shutil.copy(build_stall(campaign.folder), library / "libgone.so")
    build(campaign.target, "-O1", f"-L{library}", "-Wl,--no-as-needed", "-lgone",
          f"-Wl,-rpath,{library}")
    cluster.on("n2", "mount", "-t", "tmpfs", "none", library)
    assert "libgone.so" in refusal()
    assert totals(campaign.share) == (0, 0)


@long_form
def test_a_preempted_job_publishes_and_comes_back(cluster, campaign):
    campaign.submit("--sbatch=--nodelist=n1", period=600)
    node = campaign.until_fuzzing(1)["n1"]
    campaign.post("n1", b"A is not yet published")
    campaign.until(lambda: not list((campaign.folder / "mail").iterdir()))
    campaign.slurm("sbatch", "-p", "urgent", "-w", "n1", "-o", "/dev/null", "--wait", "--wrap=true")
    assert is_published(campaign.share, b"A is not yet published")
    campaign.until(lambda: states(campaign.share) == {node: "running"})
    assert campaign.until_fuzzing(1) == {"n1": node}
    campaign.until(lambda: campaign.holds(node, b"A is not yet published"))


@long_form
def test_a_project_fuzzes_on_two_nodes_until_just_before_its_limit(cluster, campaign):
    shutil.copy(campaign.target, campaign.target.with_name("second"))
    cluster.adarare("submit", "--nodes", 2, "--time", 1, "--scratch", campaign.scratch, "-o",
                    campaign.share, campaign.target.parent)
    campaign.until(lambda: not campaign.slurm("squeue", "--noheader"))
    assert [job["state"] for job in cluster.jobs(campaign.share)] == ["COMPLETED"] * 2
    status = ask("status", campaign.share)
    assert sorted((row["host"], row["ending"]) for row in status["instances"]) == [
        ("n1", "time_up"), ("n2", "time_up")]
    assert [bug["harnesses"] for bug in ask("triage", campaign.share)["bugs"]] == [
        ["keys", "second"]]
