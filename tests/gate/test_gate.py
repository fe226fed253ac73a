"""The gate on one target, through `fuzz` and `ensemble`."""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

from gate.reports import gate, place, read_junit
from harness.leftovers import has_ended
from harness.programs import ADARARE, WRAPPER, afl_tool, environment, run
from triage.crashes import marked_line, triage

SOURCE = Path(__file__).parent / "targets/switches.c"
FUZZ = ("-i", "seeds", "-o", "out", "-E", 50, "--", "./t")


def checkout(folder, *seeds, has_twin=False):
    for name in (".git", "seeds", "src é"):
        (folder / name).mkdir(parents=True)
    for seed in seeds:
        (folder / "seeds" / seed).write_text(seed)
    run(WRAPPER if has_twin else afl_tool("afl-clang-lto"), "-g", "-O1", "-fsanitize=fuzzer",
        shutil.copy(SOURCE, folder / "src é"), "-o", folder / "t", env={"ADARARE_SANITIZE": 1})
    return folder


def test_a_bug_fails_until_it_is_accepted_and_again_when_it_is_back(tmp_path):
    checkout(tmp_path, "ok", "read", has_twin=True)
    clean = gate(tmp_path, "fuzz", *FUZZ, status=0)
    assert clean.cases == {"t": "pass"} and clean.is_sound and not clean.results

    # Only the twin sees this, and the tests' afl-fuzz does not run twins.
    found = gate(tmp_path, "fuzz", *FUZZ, status=3, FAULTS="r")
    [result] = found.results
    assert place(result) == ("src%20%C3%A9/switches.c", marked_line(SOURCE, "overread"))
    assert (result["level"], result["baselineState"]) == ("error", "new")
    assert len(result["stacks"]) == 2 and found.cases == {"t": "failure"}
    assert [step["location"]["message"]["text"]
            for step in result["codeFlows"][0]["threadFlows"][0]["locations"]] == [
                "LLVMFuzzerTestOneInput", "overread"]
    assert str(tmp_path) not in (tmp_path / "reports/r.sarif").read_text()
    [bug] = triage(tmp_path / "out", cwd=tmp_path, env={"FAULTS": "r"})["bugs"]
    line = f"{bug['id']} heap-buffer-overflow in overread (switches.c)"
    assert line in found.said.splitlines()

    # With the seed gone, only the stored bug can fail the job.
    (tmp_path / "seeds/read").unlink()
    shutil.rmtree(tmp_path / "out/default")
    assert "fails on the reproducer" in gate(tmp_path, "fuzz", *FUZZ, status=3, FAULTS="r").said
    assert gate(tmp_path, "fuzz", *FUZZ, status=0, flag=(), FAULTS="r").cases == {"t": "failure"}

    baseline = tmp_path / "accepted.txt"
    baseline.write_text("FORMAT=1\r\n# Ours\r\n\r\n# Why\r\nFFFFFFFFFFFF\tlast\r\n",
                        encoding="utf-16")
    accept = (ADARARE, "triage", "out", "--baseline", baseline, "--accept")
    run(*accept, cwd=tmp_path, env={"FAULTS": "r"})
    assert baseline.read_bytes().decode().split("\r\n") == [
        "FORMAT=1", "# Ours", "", line, "# Why", "FFFFFFFFFFFF\tlast", ""]
    with_baseline = ("--baseline", baseline, *FUZZ)
    [result] = gate(tmp_path, "fuzz", *with_baseline, status=0, FAULTS="r").results
    assert result["baselineState"] == "unchanged" and result["suppressions"]

    assert not gate(tmp_path, "fuzz", *with_baseline, status=0).results
    assert "is back" in gate(tmp_path, "fuzz", *with_baseline, status=3, FAULTS="r").said
    run(*accept, cwd=tmp_path, env={"FAULTS": "r"}, check=False)
    assert baseline.read_text().count(bug["id"]) == 1
    gate(tmp_path, "triage", "out", "--baseline", baseline, status=0, FAULTS="r")

    # Losing the sanitizer is no fix.
    run(afl_tool("afl-clang-lto"), "-g", "-fsanitize=fuzzer", SOURCE, "-o", tmp_path / "t")
    assert "needs AddressSanitizer" in gate(tmp_path, "fuzz", *FUZZ, status=1, FAULTS="r").said


def test_a_crashing_seed_is_a_bug_though_no_fuzzer_starts(tmp_path):
    checkout(tmp_path, "abort")
    for command, limit in (("fuzz", ("-E", 50)), ("ensemble", ("-j", 1, "-V", 100))):
        found = gate(tmp_path, command, "-i", "seeds", "-o", command, *limit, "--", "./t",
                     status=3, FAULTS="a")
        assert [result["ruleId"] for result in found.results] == ["SIGABRT"]
        assert found.cases == {"t": "failure", "(set-up)": "error"} and not found.is_sound
        assert r"&lt;b a=&quot;&amp;&quot;&gt;]]&gt; \x01 \xff \xef\xbf\xbf" in (
            tmp_path / "reports/r.xml").read_text()
        [bug] = triage(tmp_path / command, cwd=tmp_path, env={"FAULTS": "a"})["bugs"]
        assert bug["count"] == 1

    # Neither a program that does not start nor a folder of another kind is triaged.
    for out, faults in (("fuzz", "X"), ("ensemble", "-")):
        before = (tmp_path / out / ".adarare_bugs.json").read_text()
        gate(tmp_path, "fuzz", "-i", "seeds", "-o", out, "-E", 50, "--", "./t",
             status=int(faults == "X"), FAULTS=faults)
        assert (tmp_path / out / ".adarare_bugs.json").read_text() == before


def test_a_hang_fails_and_a_slow_input_does_not(tmp_path):
    checkout(tmp_path, "ok")
    gate(tmp_path, "fuzz", *FUZZ, status=0)
    (tmp_path / "out/default/crashes/id:000000").write_text("passes")
    for name, status, level in (("slow", 0, "warning"), ("hang", 3, "error")):
        (tmp_path / "out/default/hangs/id:000000").write_text(name)
        found = gate(tmp_path, "triage", "out", "--minimize", 0, status=status, FAULTS=name[0])
        assert [(each["ruleId"], each["level"]) for each in found.results] == [("timeout", level)]
        assert "1 crash did not reproduce" in found.said


def test_a_broken_set_up_never_passes(tmp_path):
    checkout(tmp_path, "ok")
    (tmp_path / "deaf.c").write_text("int main(int count, char** words) { return count < 2; }")
    run(afl_tool("afl-clang-lto"), "deaf.c", "-o", "deaf", cwd=tmp_path)
    (tmp_path / "conflict.txt").write_text("# Ours\n<<<<<<< HEAD\n")
    for cause, words, env in (
            ("there is no baseline", ("--baseline", "absent.txt", *FUZZ), {}),
            ("conflict.txt:2", ("--baseline", "conflict.txt", *FUZZ), {}),
            ("not instrumented", (*FUZZ[:-1], "/bin/true"), {}),
            ("there is no program", (*FUZZ[:-1], "./absent"), {}),
            ("cannot replay inputs", FUZZ, {"FAULTS": "X"}),
            ("AFL_BANDIT_WINDOW_MS", FUZZ, {"AFL_BANDIT_WINDOW_MS": -1}),
            ("Check its arguments", (*FUZZ[:-1], "./deaf"), {})):
        assert not (tmp_path / "out/default").exists()
        shutil.rmtree(tmp_path / "reports", ignore_errors=True)
        broken = gate(tmp_path, "fuzz", *words, status=1, **env)
        assert cause in broken.said and cause in (tmp_path / "reports/r.xml").read_text()
        assert not broken.is_sound and "error" in broken.cases.values()

    # It exits with 0, and the folder has the executions of an earlier run.
    (tmp_path / "idle").mkdir()
    (tmp_path / "idle/afl-fuzz").symlink_to("/bin/true")
    assert "no executions" in gate(tmp_path, "fuzz", *FUZZ, status=1,
                                   AFL_PATH=tmp_path / "idle").said

    shutil.rmtree(tmp_path / "out")
    for words, cause in ((("--sarif", "t/r.sarif"), "--sarif t/r.sarif"),
                         (("--junit", "conflict.txt", "--baseline", "conflict.txt"), "twice")):
        refused = run(ADARARE, "fuzz", *words, *FUZZ, cwd=tmp_path, check=False)
        assert refused.returncode == 1 and cause in refused.stderr
    assert not (tmp_path / "out").exists() and "HEAD" in (tmp_path / "conflict.txt").read_text()


def wait_until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_signal_ends_afl_fuzz_and_is_no_pass(tmp_path):
    checkout(tmp_path, "ok")
    stats = tmp_path / "out/default/fuzzer_stats"

    def fuzzer_pid():
        return stats.exists() and re.search(r"fuzzer_pid +: (\d+)\n", stats.read_text())

    for sent, status, cause in ((signal.SIGINT, 1, "interrupted"),
                                (signal.SIGKILL, -9, "stopped before its end")):
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        with subprocess.Popen(
                [ADARARE, "fuzz", "--fail-on-new-bug", "--junit", "r.xml", "-i", "seeds", "-o",
                 "out", "-V", "300", "--", "./t"], cwd=tmp_path, stdout=subprocess.DEVNULL,
                env=environment(AFL_NO_AFFINITY=1), start_new_session=True) as process:
            wait_until(fuzzer_pid)
            child = int(fuzzer_pid()[1])
            os.killpg(process.pid, sent)
        assert process.returncode == status and child != process.pid
        wait_until(lambda: has_ended(child))
        assert read_junit(tmp_path / "r.xml")["(set-up)"] == "error"
        assert cause in (tmp_path / "r.xml").read_text()
