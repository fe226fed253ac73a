"""Bugs are grouped by the place of the real fault."""

import pytest

from harness.programs import run
from triage.crashes import TARGETS, folder_with, marked_line, places, triage

SOURCE = TARGETS / "places.c"


def compile_places(folder, *options):
    run("clang", "-g", "-pthread", *options, SOURCE, "-o", folder / "places")
    return folder / "places"


def at(fault, function, mark=None, source=SOURCE):
    return fault, function, marked_line(source, mark or function), 1


@pytest.mark.parametrize("options", [["-O2"], ["-O1", "-fsanitize=address"]], ids=["plain", "asan"])
def test_null_calls_threads_and_helpers_hide_no_bug(tmp_path, options):
    out = folder_with(tmp_path, b"o", b"c", b"l", b"t", b"w", b"d", b"k", b"x")
    result = triage(out, "--", compile_places(tmp_path, *options))
    assert places(result) == [
        at("SIGSEGV", "opened"), at("SIGSEGV", "closed"),
        at("stack-overflow", "list"), at("stack-overflow", "tree"),
        at("SIGABRT", "width"), at("SIGABRT", "depth"), at("SIGABRT", "colour"),
        at("SIGABRT", "check_header", "header")]
    assert "calls a null pointer" in result["bugs"][0]["severity_reason"]
    assert result["bugs"][4]["message"] == "Expected choice != 'w'; giving up if so"


@pytest.mark.parametrize("options", [[], ["-std=c11", "-D_XOPEN_SOURCE=700"],
                                     ["-fsanitize=address"]], ids=["plain", "strict", "asan"])
def test_a_targets_own_handlers_neither_hide_a_bug_nor_make_one(tmp_path, options):
    source, target = TARGETS / "handlers.c", tmp_path / "handlers"
    run("clang", "-g", *options, source, "-o", target)
    out = folder_with(tmp_path, *(bytes([choice]) for choice in b"rafdpxqojPJOAT"))
    result = triage(out, "--", target)
    segv = "SEGV" if "-fsanitize=address" in options else "SIGSEGV"
    assert places(result) == [
        *(at(segv, "main", mark, source)
          for mark in ("raised", "aborted", "faulted", "reset", "passed", "left", "quit")),
        at("stack-overflow", "descend", source=source), at("SIGABRT", "main", "jumped", source)]


def test_recursions_that_fill_the_stack_with_a_librarys_frames_stay_apart(tmp_path):
    target = tmp_path / "recursions"
    run("clang++", "-g", TARGETS / "library_recursions.cpp", "-o", target)
    bugs = triage(folder_with(tmp_path, b"p", b"m", b"M"), "--", target)["bugs"]
    assert [(bug["fault"], bug["file"].rpartition("/")[2], bug["count"]) for bug in bugs] == [
        ("stack-overflow", "regex_compiler.tcc", 1), ("stack-overflow", "regex_executor.tcc", 2)]


def test_a_bug_that_gains_a_place_has_not_changed(tmp_path):
    out = folder_with(tmp_path, b"o", b"c")
    (placeless,) = triage(out, "--", compile_places(tmp_path, "-static"))["bugs"]
    assert placeless["stack"] == []
    result = triage(out, "--", compile_places(tmp_path))
    assert [(bug["function"], bug["earlier_ids"]) for bug in result["bugs"]] == [
        ("opened", [placeless["id"]]), ("closed", [placeless["id"]])]
    assert result["closed"] == []


def test_hangs_group_by_the_function_that_never_returns(tmp_path):
    out = folder_with(tmp_path, b"s", b"S", b"b", b"fine", name="hangs")
    result = triage(out, "--timeout", 0.5, "--", compile_places(tmp_path, "-O0"))
    assert [(hang["function"], hang["count"]) for hang in result["hangs"]] == [
        ("spin", 2), ("block", 1)]
    assert (result["bugs"], result["saved_hangs"], result["slow"]) == ([], 4, 1)


def test_leaks_group_by_who_asked_for_the_memory(tmp_path):
    target = compile_places(tmp_path, "-O0", "-fsanitize=address")
    if "fatal error" in run(target, input="n", check=False).stderr:
        pytest.skip("LeakSanitizer may not use ptrace here")
    result = triage(folder_with(tmp_path, b"n", b"N"), "--", target)
    assert places(result) == [at("memory-leak", "name"), at("memory-leak", "title")]


@pytest.mark.parametrize("options, names", [
    (["-fno-sanitize-recover=all"],
     ["signed-integer-overflow", "integer-divide-by-zero", "invalid-shift-exponent"]),
    (["-fsanitize=address", "-fsanitize-trap=all"],
     ["add-overflow", "divrem-overflow", "shift-out-of-bounds"]),
], ids=["reports", "traps"])
def test_undefined_behaviour_in_one_function_stays_apart(tmp_path, options, names):
    checks = "-fsanitize=signed-integer-overflow,integer-divide-by-zero,shift"
    result = triage(folder_with(tmp_path, b"+", b"/", b"<"), "--",
                    compile_places(tmp_path, "-O2", checks, *options))
    bugs = result["bugs"]
    for bug, name, mark in zip(bugs, names, ("sum", "quotient", "shift"), strict=True):
        assert name in bug["fault"] + bug["message"] and bug["line"] == marked_line(SOURCE, mark)


def test_what_the_campaign_survived_hides_neither_a_bug_nor_its_fix(tmp_path):
    source, target = TARGETS / "recovered.c", tmp_path / "recovered"
    out = folder_with(tmp_path, b"h", b"f")
    run("clang", "-g", "-fsanitize=address,undefined", source, "-o", target)
    overflow = at("heap-buffer-overflow", "main", "overflow", source)
    freed = at("heap-use-after-free", "main", "freed", source)
    assert places(triage(out, "--", target)) == [overflow, freed]
    run("clang", "-g", "-fsanitize=address,undefined", "-DFIXED", source, "-o", target)
    result = triage(out, "--", target)
    assert (places(result), places(result, "closed")) == ([freed], [overflow])
