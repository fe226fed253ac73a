"""`adarare project` on real harnesses, and the commands that read its folder."""

import contextlib
import csv
import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from engines.instances import wait_for
from harness.browser import open_browser
from harness.leftovers import descendants, has_ended
from harness.programs import ADARARE, WRAPPER, environment, run

TARGETS = Path(__file__).parent / "targets"
ODD = 'sub/a, "b" <i>'


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.bin = folder / "my bin"
        self.out = folder / "my out"
        self.compile("first")

    def compile(self, name, *flags):
        self.bin.mkdir(exist_ok=True)
        run(WRAPPER, "-g", "-fsanitize=fuzzer", *flags, TARGETS / "harness.c",
            TARGETS / "library.c", "-o", self.bin / name)

    def copy(self, *names):
        for name in names:
            (self.bin / name).parent.mkdir(exist_ok=True)
            shutil.copy(self.bin / "first", self.bin / name)

    def command(self, *options):
        return [str(word) for word in (ADARARE, "project", "-o", self.out, *options, self.bin)]

    @contextlib.contextmanager
    def running(self, *options, stop=signal.SIGINT, status=0):
        with open(self.folder / "stdout", "w") as out, open(self.folder / "stderr", "w") as err:
            self.process = subprocess.Popen(self.command("--turn", 0.2, *options), stdout=out,
                                            stderr=err, stdin=subprocess.DEVNULL, env=environment())
        try:
            yield self.process
            self.process.send_signal(stop)
            assert self.process.wait(120) == status, self.output()
        finally:
            self.process.kill()
            self.process.wait()

    def until(self, condition):
        def holds():
            assert self.process.poll() is None, self.output()
            return condition()
        wait_for(holds, seconds=180)

    def output(self):
        return (self.folder / "stdout").read_text() + (self.folder / "stderr").read_text()

    def turns(self):
        log = self.out / ".adarare_turns.csv"
        if not log.exists():
            return []
        rows = list(csv.DictReader(log.read_text().split("\n")[:-1]))
        harnesses = json.loads((self.out / ".adarare_project.json").read_text())["harnesses"]
        return [{**row, "name": harnesses[int(row["harness"])]["name"]} for row in rows]

    def ask(self, command):
        return json.loads(run(ADARARE, command, "--json", self.out).stdout)

    def states(self):
        return {row["name"]: row["state"] for row in self.ask("status")["instances"]}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_three_harnesses_share_the_cores_and_one_bug(project):
    names = ["first", "second", ODD]
    project.copy("second", ODD, "plain/first", "asan/second", ".hidden")
    shutil.copy("/bin/true", project.bin / "helper")
    (project.folder / "seeds/second").mkdir(parents=True)
    (project.folder / "seeds/second/own").write_text("its own seed")

    with project.running("-j", 2, "-i", project.folder / "seeds", "--json") as process:
        project.until(lambda: {turn["name"] for turn in project.turns()} == set(names) and all(
            list((project.out / "harnesses" / name).glob("crashes/*")) for name in names))
        assert project.states() == dict.fromkeys(names, "running")
        second = run(*project.command(), check=False)
        assert second.returncode == 1 and f"a project (process {process.pid})" in second.stderr
        started = descendants(process.pid)
    wait_for(lambda: all(map(has_ended, started)))

    status = json.loads((project.folder / "stdout").read_text())
    assert (status["kind"], status["state"], status["bugs"]) == ("project", "finished", None)
    assert status["total"]["crashes"] == sum(row["crashes"] for row in status["instances"]) >= 3
    assert "left out helper: it is not instrumented" in project.output()
    assert "the strongest engine only" in project.output()
    for name in names:
        folder = project.out / "harnesses" / name
        assert json.loads((folder / ".carol_config.json").read_text())["engines"] == ["adarare"]
        corpus = {file.read_bytes() for file in folder.glob("corpus/*")}
        assert (b"its own seed" in corpus) == (name == "second")
    assert "every decision recomputes" in run(ADARARE, "audit",
                                              project.out / "harnesses/first").stdout

    [bug] = project.ask("triage")["bugs"]
    assert (bug["function"], sorted(bug["harnesses"])) == ("parse", names)
    assert "Bugs: 1 open, 0 closed\n" in run(ADARARE, "status", project.out).stdout
    report = project.ask("report")
    assert [each["harnesses"] for each in report["crashes"]["bugs"]] == [bug["harnesses"]]
    assert report["crashes"]["saved"] == []
    if shutil.which("chromium"):
        run(ADARARE, "report", project.out)
        with open_browser() as browser:
            browser.open(project.out / "report.html")
            assert {"Coverage", "Speed", "Harnesses"} <= set(browser.texts("h3"))
            assert ODD in browser.text("#bugs") and not browser.texts("main i")


def test_a_killed_project_resumes_with_other_harnesses_and_outlives_a_broken_one(project):
    project.copy("second", "third")
    with project.running("-j", 1, "--max-instances", 1, "--scheduler", "equal",
                         stop=signal.SIGKILL, status=-signal.SIGKILL):
        project.until(lambda: len(project.turns()) >= 7)
    before = project.turns()
    assert [turn["name"] for turn in before[:7]] == ["first", "second", "third"] * 2 + ["first"]
    # Each turn had to open its harness again, which clears older instances away.
    kept = [path.name for path in project.out.glob("harnesses/first/instances/*")]
    assert "adarare-1" not in kept and len(kept) == 2
    corpus = set(project.out.glob("harnesses/*/corpus/*"))
    assert project.ask("status")["state"] == "dead"

    (project.bin / "second").unlink()
    project.compile("first", "-O0")
    project.compile("broken", "-DBROKEN")
    project.copy("added")
    with project.running("-j", 1, status=1):
        project.until(lambda: len(project.turns()) >= len(before) + 4)
    assert project.turns()[:len(before)] == before
    after = project.turns()[len(before):]
    assert [turn["reason"] for turn in after[:4]] == ["round"] * 3 + ["scheduler"]
    assert after[0]["name"] == "added" and int(after[0]["start_ms"]) >= int(before[-1]["end_ms"])
    assert corpus <= set(project.out.glob("harnesses/*/corpus/*"))
    assert "adarare: broken could not be fuzzed: no seed is of use" in project.output()
    assert project.states() == {"added": "finished", "broken": "dead", "first": "finished",
                                "second": "stopped", "third": "finished"}


def test_mistakes_are_refused_before_anything_is_written(project):
    def refusal(*words):
        result = run(ADARARE, "project", "-V", 5, "-o", project.out, *words, check=False)
        assert result.returncode == 1
        return result.stderr

    (project.folder / "empty").mkdir()
    assert "`adarare ensemble`" in refusal(project.bin / "first")
    assert "No such file" in refusal(project.folder / "absent")
    assert "holds no harness that can be run" in refusal(project.folder / "empty")
    assert "matches 'x*'" in refusal("--harnesses", "f*,x*", project.bin)
    assert "empty/first" in refusal("-i", project.folder / "empty", project.bin)
    assert "no scheduler 'best'" in refusal("--scheduler", "best", project.bin)
    assert "afl++" in refusal("--engines", "afl++", project.bin)
    (project.bin / "first").chmod(0o644)
    assert "chmod +x" in refusal(project.bin)
    assert not project.out.exists()

    (project.bin / "first").chmod(0o755)
    project.out.mkdir()
    (project.out / "notes").touch()
    assert "is not a project's folder" in refusal(project.bin)
    (project.out / ".adarare_project.json").write_text('{"format": 2}')
    assert "newer AdaRare" in refusal(project.bin)
    assert (project.out / ".adarare_project.json").read_text() == '{"format": 2}'
