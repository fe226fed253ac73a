"""Made-up output folders, for campaigns that would take days to run or are hard to provoke."""

import csv
import json
import os

from harness.programs import ADARARE, SOURCE, run

START = 1_700_000_000
PLOT_HEADER = ("# relative_time, cycles_done, cur_item, corpus_count, pending_total, pending_favs, "
               "map_size, saved_crashes, saved_hangs, max_depth, execs_per_sec, total_execs, "
               "edges_found\n")
SIGNALS = ("win_mean win_var cov_velocity slope mk_z horizon_ratio horizon2_ratio horizon8_ratio "
           "rounds_since_improve time_since_run elapsed_frac g_rarity g_sec g_bug ctx_unc").split()


def status_json(out):
    return json.loads(run(ADARARE, "status", out, "--json").stdout)


def report_json(out, *options, **keywords):
    return json.loads(run(ADARARE, "report", out, "--json", *options, **keywords).stdout)


def plot_row(seconds, execs, edges):
    return f"{seconds}, 0, 0, {edges // 2}, 0, 0, 1.00%, 0, 0, 1, 0.00, {execs}, {edges}\n"


def write_instance(folder, plot=None, command=("./target", "@@"), **changes):
    """A healthy afl-fuzz that finished after two hours, but for `changes` to its fuzzer_stats."""
    stats = {"start_time": START, "run_time": 7200, "fuzzer_pid": 1, "execs_done": 7_200_000,
             "corpus_count": 50, "stability": "100.00%", "saved_hangs": 0, "exec_timeout": 20,
             "edges_found": 100, **changes}
    end = START + stats["run_time"]
    stats = {"last_update": end, "last_find": end - 60,
             "execs_per_sec": stats["execs_done"] / stats["run_time"], **stats}
    if plot is None:
        plot = [(stats["run_time"] // 2, stats["execs_done"] // 2, 1),
                (stats["run_time"], stats["execs_done"], stats["edges_found"])]
    for name in ("queue", "crashes", "hangs"):
        (folder / name).mkdir(parents=True)
    (folder / "cmdline").write_bytes(b"".join(os.fsencode(word) + b"\n" for word in command))
    (folder / "plot_data").write_text(PLOT_HEADER + "".join(plot_row(*row) for row in plot))
    (folder / "fuzzer_stats").write_text("".join(f"{key:18}: {stats[key]}\n" for key in stats))
    os.utime(folder / "cmdline", (START, START))
    for name in ("plot_data", "fuzzer_stats"):
        os.utime(folder / name, (end, end))
    return folder


def write_tally(folder, unknown_to_afl, state="on", later_by=0):
    """A tally of batches, written `later_by` seconds after the instance's fuzzer_stats."""
    path = folder / ".adarare_batches.json"
    path.write_text(json.dumps({"format": 1, "executions": unknown_to_afl,
                                "unknown_to_afl": unknown_to_afl, "state": state}))
    written = (folder / "fuzzer_stats").stat().st_mtime + later_by
    os.utime(path, (written, written))
    return path


def write_log(folder, end, windows, execs):
    """A log of that many windows of 5 s, with `execs` in each. The last closed at `end`."""
    with open(SOURCE / "tests/audit/released/1/.adarare_bandit.csv", newline="") as file:
        model = next(csv.DictReader(file))
    path = folder / ".adarare_bandit.csv"
    write_table(path, [{**model, "window": number, "time_sec": 5, "execs": execs, "timeouts": 0,
                        "ts_ms": (end - 5 * (windows - number)) * 1000}
                       for number in range(1, windows + 1)])
    os.utime(path, (end, end))


def write_table(path, rows):
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0].keys(), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_ensemble(out, engines, turns, workers=2, **manifest):
    """Turns of 120 s on each worker. Each of `turns` has an engine, and any columns to change."""
    (out / "corpus").mkdir(parents=True)
    (out / ".carol_config.json").write_text(json.dumps({
        "format": 1, "version": "0.1.0", "command": [], "directory": "/", "target": "/bin/absent",
        "arguments": [], "measured_target": "/bin/absent", "scheduler": "carol", "reward": "depth",
        "engines": engines, "workers": workers, "turn_ms": 120_000, "seed": 1,
        "created_unix_ms": START * 1000, "runs": [{"start_unix_ms": START * 1000}],
        "ending": "time_up", **manifest}))
    zeros = ["new_edges", "raw_reward", "reward", "finds", "crashes", "deep_edges", "rare_edges",
             "rarity", "memory_calls", "imports", "finished", *SIGNALS,
             *(f"z_{name}" for name in SIGNALS),
             *(f"{kind}_{name}" for name in engines
               for kind in ("mean", "width", "draw", "running"))]
    rows, edges = [], 10
    for index, turn in enumerate(turns):
        start = index // workers * 120_000
        edges += turn.get("new_edges", 0)
        rows.append({
            **dict.fromkeys(zeros, 0), "turn": index + 1, "dispatch": index + 1, "edges": edges,
            "worker": index % workers, "start_ms": start, "end_ms": start + 120_000,
            "unix_ms": START * 1000 + start + 120_000, "executions": 120_000,
            "fuzzing_ms": 120_000,
            "instance": f"{turn['engine']}-{engines.index(turn['engine']) + 1}", **turn})
    write_table(out / ".carol_decisions.csv", rows)
    return out
