"""`adarare coverage` on real coverage builds. Most corpora are laid out by hand, to be exact."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from harness.browser import CHROMIUM, open_browser
from harness.folders import report_json, write_ensemble, write_instance
from harness.programs import ADARARE, run
from harness.projects import build

PROJECT = Path(__file__).parent / "project"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = shutil.copytree(PROJECT, tmp_path_factory.mktemp("coverage") / "my project")
    build(folder, "--families", "coverage")
    for name in ("parse_fuzzer", "reader"):
        (folder / "bin" / name).symlink_to(f"coverage/{name}")
    return folder


def fill(folder, *inputs):
    for text in inputs:
        (folder / f"id:{len(os.listdir(folder)):06}").write_text(text)


def afl_folder(out, command, *inputs):
    write_instance(out / "default", command=command)
    fill(out / "default/queue", *inputs)
    return out


def measure(out, *options, **keywords):
    return json.loads(run(ADARARE, "coverage", out, "--json", *options, **keywords).stdout)


def pairs(row):
    return [(row[kind]["covered"], row[kind]["total"])
            for kind in ("lines", "functions", "branches")]


def by_file(result):
    return {row["file"]: pairs(row) for row in result["files"]}


def runs_of(tracefile, source, comment):
    line = next(number for number, text in enumerate(source.read_text().splitlines(), 1)
                if text.endswith(f"// {comment}"))
    record = tracefile.read_text().split(f"SF:{source}\n")[1]
    return int(re.search(rf"^DA:{line},(\d+)$", record, re.MULTILINE)[1])


def test_the_figures_are_of_the_library_and_failures_lose_nothing(project, tmp_path):
    out = afl_folder(tmp_path / "out", [project / "bin/parse_fuzzer"],
                     "A", "Crash", "Again", "Hang", "B", "x")
    lcov = tmp_path / "out.info"
    result = measure(out, "-j", 2, "--timeout", 2, "--lcov", lcov, cwd=tmp_path)

    assert sorted(os.listdir(tmp_path)) == ["out", "out.info"]
    [harness] = result["harnesses"]
    assert (harness["inputs"], harness["crashed"], harness["hung"]) == (6, 1, 1)
    assert "1 crashed and 1 hung" in result["warnings"][0]
    assert [runs_of(lcov, project / "lib/parse.c", comment)
            for comment in ("A", "B", "after the crash")] == [2, 1, 0]

    files = by_file(result)
    assert files.pop("lib/parse.c") == [(11, 26), (1, 5), (9, 14)]  # without the macro's own line
    assert files == {
        "lib/parse.h": [(1, 1), (1, 1), (2, 2)],  # once, though two files have a copy
        "lib/a/util.c": [(2, 2), (2, 2), (0, 0)],
        "lib/b/util.c": [(0, 3), (0, 3), (0, 0)],  # its helper() is not the other's
        "lib/orphan.cpp": [(0, 6), (0, 1), (0, 4)],
        "lib/shared.cpp": [(0, 4), (0, 2), (0, 2)],
        "work/generated.c": [(0, 1), (0, 1), (0, 0)],
    }
    assert result["left_out"] == [{"file": "parse_fuzzer.c", "reason": "harness"},
                                  {"file": "tests/support.c", "reason": "tests"}]
    unreachable = [(row["function"], row["file"], row["lines"]) for row in result["unreachable"]]
    assert unreachable[:2] == [("shapes::area(int, int)", "lib/orphan.cpp", 6),
                               ("unused", "lib/parse.c", 5)]
    assert {row[:2] for row in unreachable[2:] if row[1] != "lib/shared.cpp"} == {
        ("inlined_into_unused", "lib/parse.c"), ("helper", "lib/b/util.c"),
        ("third_util", "lib/b/util.c"), ("generated", "work/generated.c")}

    made = run("genhtml", "--branch-coverage", lcov, "-o", tmp_path / "html")
    totals = re.findall(r"\((\d+) of (\d+) (?:lines|functions|branches)\)", made.stdout)
    assert [tuple(map(int, pair)) for pair in totals] == pairs(result["total"])
    assert "WARNING" not in made.stderr


def test_a_program_runs_as_it_did_and_paths_can_be_left_out(project, tmp_path):
    lcov = tmp_path / "out.info"
    for name, arguments in {"file": ["--input", "@@"], "stdin": []}.items():
        out = afl_folder(tmp_path / name, [project / "bin/reader", *arguments], "A", "x", "A")
        (out / "default/fuzzer_setup").write_text(
            "AFL_TARGET_ENV=MODE=1\n# command line:\n'afl-fuzz'\n")
        result = measure(out, "--lcov", lcov, "--exclude", "./lib/", "--exclude", "*generated*",
                         "--include", "lib/shared.*", "--include", "tests", "--exclude", "typo")
        assert [runs_of(lcov, project / "reader.c", line) for line in ("A", "other")] == [2, 1]
        assert by_file(result).keys() == {"reader.c", "lib/shared.cpp", "tests/support.c"}
        assert by_file(result)["lib/shared.cpp"] == [(4, 4), (2, 2), (2, 2)]
        [warning] = result["warnings"]
        assert warning.startswith("typo matches no file")


def test_a_project_is_measured_together_and_each_harness_alone(project, tmp_path):
    out = tmp_path / "out"
    for name, inputs in {"parse_fuzzer": ["P"], "reader": [], "removed": ["A"]}.items():
        folder = write_ensemble(out / "harnesses" / name, ["adarare"], [{"engine": "adarare"}],
                                target=str(project / "bin" / name))
        fill(folder / "corpus", *inputs)
    (out / ".adarare_project.json").write_text('{"format": 1}')

    shown = run(ADARARE, "coverage", out)
    assert "removed is left out" in shown.stderr and "Replayed 2 of 2" in shown.stderr
    result = json.loads((out / ".adarare_coverage.json").read_text())
    covered, total = pairs(result["total"])[0]
    assert re.match(rf"Lines +[\d.]+%  {covered} of {total}\n", shown.stdout)
    assert "6 lines  shapes::area(int, int)  lib/orphan.cpp:3" in shown.stdout
    assert [pairs(row)[0] for row in result["harnesses"]] == [(covered, total), (0, total)]

    # The reader has no corpus, but it can reach the shared library.
    alone = report_json(out / "harnesses/parse_fuzzer")["code"]["source_coverage"]
    assert not alone["outdated"] and alone["total"] == result["total"]
    assert ({row["file"] for row in alone["unreachable"]}
            - {row["file"] for row in result["unreachable"]}) == {"reader.c", "lib/shared.cpp"}


def test_one_command_with_namesakes_and_a_section_of_handlers(tmp_path):
    """The linker may not drop what only __start_ and __stop_ lead to."""
    folder = shutil.copytree(PROJECT, tmp_path / "project")
    (folder / "main.c").write_text("""
        typedef int Handler(int);
        extern Handler first_util, *__start_handlers[], *__stop_handlers[];
        __attribute__((used, section("handlers"))) static Handler* entry = first_util;
        int main(void) {
          for (Handler** each = __start_handlers; each < __stop_handlers; ++each) (*each)(0);
        }
    """)
    (folder / "build.sh").write_text("$CC main.c lib/a/util.c lib/b/util.c -o $OUT/main\n")
    build(folder, "--families", "coverage")
    out = afl_folder(tmp_path / "out", ["./moved"], "x")
    files = by_file(measure(out, "--", folder / "bin/coverage/main"))
    assert (files["lib/a/util.c"][1], files["lib/b/util.c"][1]) == ((2, 2), (0, 3))


def test_a_real_campaign_its_report_and_a_stale_build(tmp_path):
    folder = tmp_path / "small"
    folder.mkdir()
    source = folder / "small.c"
    source.write_text("""
        int unused(int value) { return value + 1; }
        int LLVMFuzzerTestOneInput(const char* data, unsigned long size) { return 0; }
    """)
    (folder / "build.sh").write_text("$CC $CFLAGS small.c $LIB_FUZZING_ENGINE -o $OUT/small\n")
    (folder / "seeds").mkdir()
    fill(folder / "seeds", "seed")
    build(folder, "--families", "context")
    run(ADARARE, "fuzz", "-i", "seeds", "-o", "out", "-E", 100, "--", "bin/small", cwd=folder,
        env={"AFL_NO_AFFINITY": 1, "AFL_NO_UI": 1})
    out = folder / "out"

    def refusal(*options):
        result = run(ADARARE, "coverage", out, *options, check=False)
        assert result.returncode == 1
        return result.stderr

    assert re.search("no coverage build.*adarare build --families coverage", refusal())
    assert report_json(out)["code"]["source_coverage"] is None
    run(ADARARE, "report", out, "-o", tmp_path / "before.html")
    build(folder, "--families", "coverage")
    assert "a folder that exists" in refusal("--lcov", tmp_path / "absent/out.info")
    assert "leaves no file" in refusal("--exclude", "*")
    result = measure(out)
    assert pairs(result["total"])[:2] == [(1, 2), (1, 2)] and not result["warnings"]

    assert not report_json(out)["code"]["source_coverage"]["outdated"]
    fill(out / "default/queue", "later")
    run(ADARARE, "report", out, "-o", tmp_path / "after.html")
    if CHROMIUM:
        with open_browser() as browser:
            browser.open(tmp_path / "before.html")
            assert "For the source, run adarare coverage" in browser.text(".tiles")
            browser.open(tmp_path / "after.html")
            assert "Source covered\n50.0%\n1 of 2 lines" in browser.text(".tiles")
            assert re.search("older than the corpus.*no harness can reach.*unused",
                             browser.text("#code"), re.DOTALL)
    stored = out / ".adarare_coverage.json"
    for text, complaint in {'{"format": 2}': "newer AdaRare", '{"format": 1}': "damaged"}.items():
        stored.write_text(text)
        assert complaint in str(report_json(out)["code"]["notices"])

    source.write_text("\n" + source.read_text())
    assert "stale: small.c has changed" in measure(out)["warnings"][0]
    os.utime(folder / "bin/coverage/small", (1, 1))
    assert "stale: small.c has changed, and" in refusal()
    shutil.copy(folder / "bin/small", folder / "bin/coverage/small")
    assert "is not the program that `adarare build` left" in refusal()
