"""`adarare triage` on real builds, with and without sanitizers."""

import json
from pathlib import Path

from harness.campaigns import ONLY, Campaign, build, total
from harness.programs import ADARARE, WRAPPER, afl_tool, run
from triage.crashes import TARGETS, folder_with, marked_line, places, triage

SOURCE = TARGETS / "faults.c"


def line_of(mark):
    return marked_line(SOURCE, mark)


def compile_faults(folder, *options, env=None):
    program = folder / "the target"
    run(WRAPPER, "-O1", *options, SOURCE, "-o", program, env=env)
    return program


def test_one_bug_through_many_callers_and_clones_is_one_bug(tmp_path):
    target = compile_faults(tmp_path, env={"AFL_USE_ASAN": 1, "ADARARE_CS_FILL": 1})
    assert "fill.pcs." in run("nm", target).stdout
    folder_with(tmp_path, b"a long one", b"b", name="crashes.2026-01-01-00:00:00")
    out = folder_with(tmp_path, b"a long one", b"b.", b"f", b"m", b"r", b"r.")

    result = triage(out, "--", target, "@@")
    assert places(result) == [("heap-buffer-overflow", "fill", line_of("fill"), 4),
                              ("heap-use-after-free", "run", line_of("freed"), 1),
                              ("out-of-memory", "run", line_of("huge"), 1),
                              ("stack-overflow", "ping", line_of("ping"), 2)]
    bug = result["bugs"][0]
    assert (bug["file"], bug["reproducer_size"]) == (str(SOURCE), 1)
    assert (bug["first_seen_unix_ms"], bug["first_seen_run_time_ms"]) == (1e12, 1000)
    # The target deletes what it is given.
    assert Path(bug["reproducer"]).read_bytes() == b"b"
    assert json.loads((out / ".adarare_bugs.json").read_text()) == result

    finer = triage(out, "--frames", 2, "--", target, "@@")["bugs"]
    assert [(bug["stack"][1]["function"], bug["count"]) for bug in finer[:2]] == [
        ("load_a", 2), ("load_b", 2)]
    for bug, report in zip(result["bugs"], ("heap-buffer-overflow", "use-after-free", "too-big")):
        assert report in run("bash", "-c", bug["command"], check=False).stderr


def test_plain_signals_get_a_location_too(tmp_path):
    target = compile_faults(tmp_path)
    out = folder_with(tmp_path, b"n", b"n.", b"s", b"r", b"r.", b"g")
    result = triage(out, "--memory", 64, "--", target)
    assert places(result) == [("SIGSEGV", "run", line_of("null"), 2),
                              ("SIGABRT", "run", line_of("assertion"), 1),
                              ("stack-overflow", "ping", line_of("ping"), 2),
                              ("out-of-memory", "run", line_of("grow"), 1)]
    assert "Assertion" in result["bugs"][1]["message"]
    assert run("bash", "-c", result["bugs"][1]["command"], check=False).returncode in (-6, 134)


def test_undefined_behaviour_is_named_or_at_least_placed(tmp_path):
    out = folder_with(tmp_path, b"o..")
    # Newer releases of AFL++ make UBSan trap without a word, unless they are told otherwise.
    has_switch = b"AFL_UBSAN_VERBOSE" in afl_tool("afl-clang-lto").read_bytes()
    verbose = {"AFL_UBSAN_VERBOSE": 1} if has_switch else {}
    for options, fault in ((["-fsanitize=undefined"], "signed-integer-overflow"),
                           (["-O0", "-fsanitize=undefined", "-fsanitize-trap=all"], "SIG")):
        program = compile_faults(tmp_path, *options, env=verbose)
        [(found, *place)] = places(triage(out, "--", program))
        assert found.startswith(fault)
        assert place == ["run", line_of("overflow"), 1]


def test_what_does_not_reproduce_is_listed(tmp_path):
    out = folder_with(tmp_path, b"fine", b"h", b"n")
    arguments = ("--timeout", 2, "--", compile_faults(tmp_path))
    result = triage(out, *arguments)
    assert (result["crashes"], len(result["bugs"])) == (3, 1)
    assert [entry["reason"] for entry in result["not_reproduced"]] == [
        "the target exited with status 0", "the target was still running after 2 s"]
    assert places(result, "hangs") == [("timeout", "run", line_of("pause"), 1)]
    shown = run(ADARARE, "triage", out, *arguments)
    assert f"Bug 1: SIGSEGV in run at {SOURCE}:{line_of('null')}" in shown.stdout
    assert "1 bug in 3 crashes; 2 not reproduced." in shown.stdout
    assert "Replayed 3 of 3" in shown.stderr


def test_a_stripped_target_is_grouped_by_address(tmp_path):
    target = compile_faults(tmp_path)
    run("strip", target)
    bugs = triage(folder_with(tmp_path, b"n", b"n.", b"s"), "--", target)["bugs"]
    assert [(bug["function"].split("+")[0], bug["count"]) for bug in bugs] == [
        ("the target", 2), ("the target", 1)]


def test_a_real_campaign_on_a_harness_without_a_main(tmp_path):
    campaign = Campaign(tmp_path, build(tmp_path, "keyword", compiler=WRAPPER), [b"x" * 16], ONLY)
    campaign.fuzz_until(lambda rows: total(rows, "crashes") > 0)
    campaign.fuzz("-E", 100, resume=True)
    [bug] = triage(campaign.out, "--", campaign.target)["bugs"]
    assert (bug["fault"], bug["function"]) == ("SIGABRT", "LLVMFuzzerTestOneInput")
    assert any("/crashes." in path for path in bug["inputs"])


def test_mistakes_get_their_cure(tmp_path):
    out = folder_with(tmp_path)
    assert "which program was fuzzed. Name it" in run(ADARARE, "triage", out, check=False).stderr
    assert "no such program" in run(ADARARE, "triage", out, "--", "./gone", check=False).stderr
    assert run(ADARARE, "triage", out, "--", "true").stdout == "No crashes have been saved.\n"


def test_a_target_that_cannot_start_is_an_error_and_replaces_no_result(tmp_path):
    out = folder_with(tmp_path, b"x")
    (tmp_path / "script").write_text("#!/absent/interpreter\n")
    (tmp_path / "script").chmod(0o755)
    result = run(ADARARE, "triage", out, "--", tmp_path / "script", check=False)
    assert result.returncode == 1
    assert "does not start here" in result.stderr
    assert not (out / ".adarare_bugs.json").exists()


def test_the_command_keeps_the_users_sanitizer_options(tmp_path):
    target = compile_faults(tmp_path, env={"AFL_USE_ASAN": 1})
    result = run(ADARARE, "triage", folder_with(tmp_path, b"f"), "--", target,
                 env={"ASAN_OPTIONS": "redzone=64"})
    assert "allocator_may_return_null=1:redzone=64" in result.stdout


def test_an_interrupted_triage_leaves_nothing_behind(tmp_path):
    (tmp_path / "tmp").mkdir()
    result = run(ADARARE, "triage", folder_with(tmp_path, b"x"), "--", "sh", "-c",
                 "kill -INT $(cut -d' ' -f4 /proc/$PPID/stat); sleep 5",
                 env={"TMPDIR": tmp_path / "tmp"}, check=False)
    assert "interrupted after 0 of 1" in result.stderr
    assert not list((tmp_path / "tmp").iterdir())


def test_the_target_gets_the_variables_that_afl_fuzz_gave_it(tmp_path):
    result = run(ADARARE, "triage", "--json", folder_with(tmp_path, b"x"), "--", "sh", "-c",
                 '[ "$MODE" = "a b" ] && kill -ABRT $$', env={"AFL_TARGET_ENV": "MODE='a b'"})
    [bug] = json.loads(result.stdout)["bugs"]
    assert run("bash", "-c", bug["command"], check=False).returncode in (-6, 134)


def test_under_nohup_it_outlives_its_terminal(tmp_path):
    result = run("nohup", ADARARE, "triage", folder_with(tmp_path, b"x"), "--", "sh", "-c",
                 "kill -HUP $(cut -d' ' -f4 /proc/$PPID/stat); kill -ABRT $$")
    assert "1 bug in 1 crash" in result.stdout


def test_stored_bugs_that_cannot_be_read_are_never_overwritten(tmp_path):
    out = folder_with(tmp_path, b"x")
    (out / ".adarare_bugs.json").write_text('{"format": 2}')
    assert "newer AdaRare" in run(ADARARE, "triage", out, "--", "true", check=False).stderr
    (out / ".adarare_bugs.json").write_text('{"format": 1, "bu')
    assert "has no sanitizer" in run(ADARARE, "triage", out, "--", "true").stderr
    assert (out / ".adarare_bugs.json.aside.1").read_text() == '{"format": 1, "bu'
