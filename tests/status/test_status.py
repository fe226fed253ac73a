"""Warnings, totals, folders of every shape, and --watch."""

import fcntl
import json
import os
import pty
import subprocess

from harness.folders import START, status_json, write_ensemble, write_instance
from harness.programs import ADARARE, run


def warned(out):
    return {(warning["instance"], warning["kind"]) for warning in status_json(out)["warnings"]}


def test_each_fault_gets_its_warning_and_no_other(tmp_path):
    faults = {
        "healthy": {},
        "slow": {"execs_done": 7200 * 99},
        "unstable": {"stability": "89.00%"},
        "stalled": {"last_find": START + 3000},
        "only-old": {"run_time": 86400, "execs_done": 86_400_000, "last_find": START + 80000},
        "timeouts": {"execs_done": 7200 * 50, "total_tmout": 7200 * 30},
        "dead": {"plot": [(7205, 7_205_000, 100)]},
        "unresponsive": {},
    }
    for name, changes in faults.items():
        write_instance(tmp_path / name, **changes)
    # 4.04c does not count timeouts.
    write_instance(tmp_path / "hangs", execs_done=7200 * 60, saved_hangs=3)
    lock = os.open(tmp_path / "unresponsive", os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)

    expected = {(name, name) for name in faults.keys() - {"healthy", "only-old"}}
    assert warned(tmp_path) == expected | {("hangs", "timeouts"), ("unresponsive", "stalled")}
    text = run(ADARARE, "status", tmp_path).stdout
    for warning in status_json(tmp_path)["warnings"]:
        assert f"[{warning['kind']}] {warning['instance']}: {warning['message']}" in text
        assert text.count(warning["cure"]) == 1


def test_totals_do_not_count_shared_finds_twice(tmp_path):
    write_instance(tmp_path / "a", edges_found=100)
    second = write_instance(tmp_path / "b", edges_found=120, run_time=3600)
    for name in ("crashes/id:0", "crashes/README.txt", "crashes.2024-01-02-03:04:05/id:0",
                 "crashes_20240102030405/id_0", "crashes_minimised/a", "hangs/id:0"):
        (second / name).parent.mkdir(exist_ok=True)
        (second / name).write_text("x")
    (tmp_path / "notes").mkdir()
    assert status_json(tmp_path)["total"] == {
        "run_time_sec": 7200, "execs": 14_400_000, "execs_per_sec": 3000, "edges": 120,
        "corpus": 50, "crashes": 3, "hangs": 1, "since_find_sec": 60}
    assert run(ADARARE, "status", tmp_path).stdout.splitlines()[-1].split() == (
        "total - 2 h 14,400,000 3,000 120 50 3 1 - 1 min".split())


def test_files_saved_another_way_read_the_same(tmp_path):
    folder = write_instance(tmp_path / "default")
    expected = status_json(tmp_path)
    plot = (folder / "plot_data").read_text()
    reordered = "".join(", ".join(line.strip("# ").split(", ")[::-1]) + "\n"
                        for line in plot.splitlines())
    for text in ("\ufeff" + plot.replace("\n", "\r\n"), reordered, plot.split("\n", 1)[1],
                 plot.replace(", ", ";"), plot + "7205, 0, 0, 50, 0, 0, 1.00%, 0, 0, 1, 0.0, 72"):
        (folder / "plot_data").write_text(text)
        assert status_json(tmp_path) == expected, text


def test_anything_else_is_refused_with_advice(tmp_path):
    write_instance(tmp_path / "out/default")
    (tmp_path / "empty").mkdir()
    for path, advice in [("missing", "No such file"), ("empty", "the folder that followed -o"),
                         (".", "Did you mean ./out?"),
                         ("out/default/queue", f"give {tmp_path}/out/default instead"),
                         ("out/default/plot_data", f"give {tmp_path}/out/default instead")]:
        for command in ("status", "report"):
            result = run(ADARARE, command, path, cwd=tmp_path, check=False)
            assert result.returncode == 1 and advice in result.stderr and not result.stdout
    for command in ("status", "report"):
        assert f"  adarare {command} " in run(ADARARE, command, "--help").stdout


def test_names_cannot_steer_the_terminal(tmp_path):
    write_instance(tmp_path / os.fsdecode(b"a\x1b[2J\xff"), stability="garbage", edges_found=7)
    assert "\na\\x1b[2J\\xff " in run(ADARARE, "status", tmp_path).stdout
    (row,) = status_json(tmp_path)["instances"]
    assert (row["name"], row["stability"], row["edges"]) == ("a\\x1b[2J\\xff", None, 7)


def test_an_ensemble_is_summed_by_instance(tmp_path):
    turns = [{"engine": "aflpp", "new_edges": 5, "finds": 2},
             {"engine": "laf", "executions": 600}] + 80 * [{"engine": "aflpp"}]
    status = status_json(write_ensemble(tmp_path / "out", ["aflpp", "laf"], turns))
    assert (status["kind"], status["state"]) == ("ensemble", "finished")
    assert [(row["name"], row["turns"], row["new_edges"], row["execs_per_sec"])
            for row in status["instances"]] == [("aflpp-1", 81, 5, 1000), ("laf-2", 1, 0, 5)]
    assert (status["total"]["edges"], status["total"]["since_find_sec"]) == (15, 40 * 120)
    assert warned(tmp_path / "out") == {(None, "stalled"), ("laf-2", "slow")}

    failed = write_ensemble(tmp_path / "failed", ["aflpp"], turns[:1], ending="no_engines")
    assert warned(failed) == {(None, "dead")}

    killed = write_ensemble(tmp_path / "killed", ["aflpp"], turns[:1], ending="")
    assert warned(killed) == {(None, "dead")}
    with open(killed / ".carol_lock", "w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        assert status_json(killed)["state"] == "running"


def test_watch_follows_the_folder(tmp_path):
    write_instance(tmp_path / "out/a")
    command = [ADARARE, "status", tmp_path / "out", "--watch", "--interval", "0.1"]
    with subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE) as process:
        try:
            counts = (len(json.loads(line)["instances"]) for line in process.stdout)
            assert next(counts) == 1
            write_instance(tmp_path / "out/b")
            assert 2 in counts
        finally:
            process.terminate()

    screen, terminal = pty.openpty()
    with subprocess.Popen(command, stdout=terminal) as process:
        os.close(terminal)
        try:
            shown = b""
            while shown.count(b"\x1b[H\x1b[J") < 2:
                shown += os.read(screen, 4096)
            assert b"2 instances, finished" in shown
        finally:
            process.terminate()
