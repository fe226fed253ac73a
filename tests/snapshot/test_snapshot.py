"""Each run from a snapshot must find what a fresh process finds, and end as that would."""

import functools
import json
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest

from harness.programs import BUILD, SOURCE, compile_once, run

TARGETS = Path(__file__).parent / "targets"
RUNTIME = BUILD / "lib/adarare/runtime.o"

# enum BatchObstacle
NONE, MAKES_TASKS, TOO_MUCH_MEMORY, LACKS_SYSTEM, _, _, LASTING_CALL = range(7)

LINKS = {"pie": ("-fPIE", "-pie"), "fixed": ("-fno-PIE", "-no-pie"), "static": ("-static",)}
STATE = {
    "libc_state.c": (
        "globals options hidden_state variables locale conversion library exit_handlers "
        "immediate_exit rounding"),
    "memory.c": (
        "heap_addresses fresh_calloc trimmed_heap break_below_snapshot fixed_mappings deep_stack "
        "deep_snapshot address_limit"),
    "kernel_state.c": (
        "leaked_descriptors standard_streams closing_everything attributes timers handlers "
        "earlier_handlers pending_signals jumping_out sleeping alternate_stack"),
    "objects.cpp": "all",
}
# These call start_runs() themselves, as does all of endings.c.
DEFERRED = {"break_below_snapshot", "deep_snapshot", "address_limit", "closing_everything",
            "earlier_handlers"}


@pytest.fixture
def build(tmp_path):
    @functools.cache
    def program(source, link="pie"):
        path = tmp_path / f"{Path(source).stem}-{link}"
        return compile_once(
            path, "c++" if source.endswith(".cpp") else "cc", "-D_GNU_SOURCE", f"-I{SOURCE}",
            "-pthread", *LINKS[link], TARGETS / source, RUNTIME, "-x", "c", TARGETS / "driver.c",
            "-lm", "-ldl", "-Wl,--wrap=main,--wrap=__libc_start_main")
    return program


def launch(program, case, runs=None, deferred=False):
    env = {"RUNS": runs, "DEFERRED": 1 if deferred or case in DEFERRED else None}
    return run(program, "-q", case, env=env, check=False, cwd=program.parent, timeout=60)


def repeat(program, case, runs, deferred=False):
    """Returns the driver's report, and the output of all runs."""
    result = launch(program, case, runs, deferred)
    return SimpleNamespace(**json.loads(result.stderr), output=result.stdout)


def end_of(program, case):
    return repeat(program, case, 10, deferred=True)


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("source", STATE)
def test_each_run_is_like_a_fresh_process(build, source, link):
    program, runs = build(source, link), 20
    for case in STATE[source].split():
        fresh = launch(program, case)
        report = repeat(program, case, runs)
        assert (report.runs, report.obstacle, report.signal) == (runs, NONE, 0), (case, report)
        assert report.status == fresh.returncode, case
        assert report.output == fresh.stdout * runs, case


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("way", ["open", "stat", "link", "descriptor", "other_effect"])
def test_the_prologue_runs_once_and_ends_before_the_input(build, tmp_path, link, way):
    program = build("prologue.c", link)
    (tmp_path / "settings").write_text("AB")
    (tmp_path / "input").write_text("x")
    (tmp_path / "link").symlink_to("input")
    with (tmp_path / "input").open() as given:
        result = run(program, way, env={"RUNS": 3, "INPUT": "input"}, cwd=tmp_path, stdin=given)
    # Each run makes the input one byte longer. It began in run 0 unless the prologue was repeated.
    began = [0, 1, 2] if way == "other_effect" else [0, 0, 0]
    assert result.stdout.splitlines() == [
        f"began in {began[number]}, settings AB, size {number + 1}" for number in range(3)]


def test_leaks_do_not_add_up(build):
    few, many = (repeat(build("memory.c"), "leaks", runs) for runs in (10, 3000))
    assert many.runs == 3000
    assert many.peak_kb < few.peak_kb + 2000


def test_heap_and_stack_are_faulted_in_only_once(build):
    for case in ("fresh_calloc", "trimmed_heap", "deep_stack"):
        few, many = (repeat(build("memory.c"), case, runs) for runs in (10, 110))
        assert many.runs == 110, case
        assert many.faults < few.faults + 100, case


def test_a_process_ends_when_most_of_what_it_restores_is_stale(build):
    report = repeat(build("memory.c"), "one_large_run", 1000)
    assert (report.obstacle, report.call) == (LASTING_CALL, 0)
    assert report.runs < 200
    assert repeat(build("memory.c"), "all_large_runs", 200).runs == 200


def test_a_crash_keeps_its_signal(build):
    for case, expected in {
        "aborts": signal.SIGABRT, "faults": signal.SIGSEGV, "terminates": signal.SIGTERM,
        "raises_sigsys": signal.SIGSYS, "overflow_stack": signal.SIGSEGV,
        "overflows_without_alternate_stack": signal.SIGSEGV,
    }.items():
        report = end_of(build("endings.c"), case)
        assert (report.runs, report.signal) == (2, expected), case


def test_a_run_is_cut_short_where_it_would_make_a_task(build):
    for case in ("forks", "spawns", "executes", "starts_thread"):
        report = end_of(build("endings.c"), case)
        assert (report.runs, report.obstacle, report.output) == (3, MAKES_TASKS, ""), case
        assert report.signal == 0, case


def test_a_lasting_call_is_performed_and_its_run_is_the_last(build):
    for case in ("lowers_limit", "renames_itself", "protects_old_page", "protects_grown_stack",
                 "grows_heap_too_far"):
        report = end_of(build("endings.c"), case)
        assert (report.runs, report.obstacle, report.signal) == (3, LASTING_CALL, 0), case
        assert report.call != 0 and report.output.endswith(" = 0\n"), case


def test_refuses_a_process_that_it_cannot_put_back(build):
    for case, expected in {
        "has_thread": MAKES_TASKS, "has_shadow": TOO_MUCH_MEMORY, "lacks_seccomp": LACKS_SYSTEM,
        "lacks_close_range": LACKS_SYSTEM,
    }.items():
        report = end_of(build("endings.c"), case)
        assert (report.runs, report.refusal) == (0, expected), case


def test_the_runtime_calls_nothing_in_libc():
    """A compiler may turn a loop or an assignment into a call of memcpy() or memset()."""
    needed = run("nm", "--undefined-only", "--format=just-symbols", RUNTIME).stdout.split()
    assert [name for name in needed if not name.startswith("_")] == []
