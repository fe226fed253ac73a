"""Whatever a build puts on the compiler's command line."""

import concurrent.futures
import json
import os

import pytest

from builds.records import (OBJECTS, SOURCES, Project, assert_fuzzable, assert_runs,
                            compiled_project, coverage, sees_context)
from harness.programs import WRAPPER, afl_tool

LIBRARY_SOURCES = SOURCES[1:]


def test_thin_lto_and_other_linkers_are_overruled(tmp_path):
    project = compiled_project(tmp_path, "-flto=thin")
    (project / "flags").write_text("-flto=thin -fuse-ld=gold")
    for flags in (["-flto=thin", f"-Wl,--thinlto-cache-dir={tmp_path}/cache"], ["-flto=auto"],
                  ["-fuse-ld=gold"], ["--ld-path=/usr/bin/ld.bfd"], ["@flags"]):
        assert_fuzzable(project.link(*OBJECTS, *flags))


def test_optimisation_levels_and_kinds_of_executable(tmp_path):
    project = Project(tmp_path)
    for flags in (["-O0", "-no-pie"], ["-Os", "-static"],
                  ["-O2", "-s", "-ffunction-sections", "-Wl,--gc-sections,--icf=all"]):
        assert_fuzzable(project.link(*SOURCES, *flags))


def test_source_on_standard_input(tmp_path):
    project = compiled_project(tmp_path)
    source = (project / "main.c").read_text()
    for language in (["-x", "c"], ["-xc"]):
        assert_fuzzable(project.link(*OBJECTS[1:], *language, "-", input=source))
    project.cc("-xc", "-c", "-", "-o", "piped.o", input=source)
    assert_fuzzable(project.link("piped.o", *OBJECTS[1:]))


def test_preprocessed_source_and_dependency_lists(tmp_path):
    project = Project(tmp_path)
    (project / "parse.i").write_text(project.cc("-E", "parse.c").stdout)
    (project / "tag.s").write_text(project.cc("-E", "tag.S").stdout)
    assert project.cc("-MM", "load.c").stdout == "load.o: load.c records.h\n"
    assert "stdio.h" in project.cc("-M", "load.c").stdout
    assert_fuzzable(project.link("main.c", "load.c", "parse.i", "tag.s"))


def test_response_files_nested_quoted_and_saved_in_other_ways(tmp_path):
    project = Project(tmp_path)
    odd = "it's a \"b\\c\".o"
    (project / "compile").write_text("-c parse.c\n-o 'it\\'s a \"b\\\\c\".o'")
    project.cc("@compile")
    assert (project / odd).exists()

    (project / "in ner").write_text("it\\'s\\ a\\ \\\"b\\\\c\\\".o\ttag.S")
    outer = 'main.c\n\n  load.c "@in ner"\n'
    for saved in (outer.encode(), outer.replace("\n", "\r\n").encode("utf-8-sig"),
                  outer.encode("utf-16")):
        (project / "outer").write_bytes(saved)
        assert_fuzzable(project.link("@outer"))


def test_a_response_file_that_is_missing_or_includes_itself_is_named(tmp_path):
    project = Project(tmp_path)
    (project / "loop").write_text("main.c @loop")
    for name, complaint in (("@loop", "@loop includes itself"), ("@absent", "@absent")):
        result = project.run(WRAPPER, name, check=False)
        assert result.returncode == 1 and complaint in result.stderr


def test_a_response_file_too_large_for_a_command_line(tmp_path):
    project = Project(tmp_path)
    (project / "flags").write_text("-Wl" + ",-O1" * 50000)
    if project.run(afl_tool("afl-clang-lto"), "@flags", *SOURCES, check=False).returncode != 0:
        pytest.skip("this afl-clang-lto cannot take such a file itself")
    assert_fuzzable(project.link("@flags", *SOURCES))


def test_thousands_of_objects_keep_their_order(tmp_path):
    project = compiled_project(tmp_path)
    # Constructors of one priority run in the order of the link.
    for letter in "ab":
        project.cc("-xc", "-c", "-", "-o", f"{letter}.o", "-O1", "-g0",
                   env={"AFL_DONT_OPTIMIZE": 1},
                   input="long write(int, const void*, unsigned long);"
                         "__attribute__((constructor)) static void hello(void) {"
                         f'  write(2, "{letter}", 1); }}')
    letters = "aab" * 800
    (project / "a folder, with a long name").mkdir()
    names = [f"a folder, with a long name/{number}.o" for number in range(len(letters))]
    for letter, name in zip(letters, names):
        os.link(project / f"{letter}.o", project / name)

    project.cc("-O1", "-o", "records.o", *names, *OBJECTS)
    assert project.run("./records.o", input="hx").stderr == letters
    assert_fuzzable(project / "records.o")


def test_libfuzzer_harnesses(tmp_path):
    project = Project(tmp_path)
    project.cc("-c", "-fsanitize=fuzzer-no-link", *LIBRARY_SOURCES)
    project.cc("-c", "-fsanitize=bounds,fuzzer-no-link", "-fsanitize-trap=bounds", "harness.c")
    (project / "flags").write_text("-fsanitize=fuzzer")
    (project / "input").write_text("tx")
    for flag in ("-fsanitize=fuzzer", "-fsanitize=fuzzer,address", "@flags"):
        program = project.link(flag, "harness.o", *OBJECTS[1:])
        assert "trailer extended x\n" in project.run(program, "input").stdout
        assert sees_context(program)


def test_laf_rewards_a_partial_match(tmp_path):
    project = Project(tmp_path)
    (project / "word.c").write_text(
        "long read(int, void*, unsigned long);"
        "int main(void) { unsigned word = 0; read(0, &word, 4); if (word == 0x41414141) return 1;"
        "return 0; }")
    partial_matches = ("xxxx", "xxxA", "xxAA", "xAAA")
    for laf, paths in ((None, 1), (1, 4)):
        program = project.link("-O0", "word.c", env={"AFL_LLVM_LAF_ALL": laf})
        counts = coverage(program, partial_matches)
        assert len({frozenset(edges) for edges in counts.values()}) == paths
    assert_fuzzable(project.link("-O0", *SOURCES, env={"AFL_LLVM_LAF_ALL": 1}))


def test_clones_log_comparisons_for_cmplog(tmp_path):
    project = Project(tmp_path)
    project.run(WRAPPER, *SOURCES, "-o", "records", env={"AFL_LLVM_CMPLOG": 1})
    assert_fuzzable(project / "records")
    code = project.run("objdump", "-d", "records").stdout
    clones = [body for body in code.split("\n\n") if "<parse.pcs." in body.partition("\n")[0]]
    assert clones and all("<__cmplog_ins_hook" in body for body in clones)


def test_parallel_links_in_one_folder_do_not_disturb_each_other(tmp_path):
    project = compiled_project(tmp_path)
    policies = ["predictive", "off"] * 3

    def link(number):
        project.cc(*OBJECTS, "-o", f"records{number}",
                   env={"ADARARE_CS_POLICY": policies[number], "ADARARE_CS_REPORT": "report.json"})
        return project / f"records{number}"

    with concurrent.futures.ThreadPoolExecutor(len(policies)) as pool:
        programs = list(pool.map(link, range(len(policies))))
    assert [sees_context(program) for program in programs] == [True, False] * 3
    assert len({program.read_bytes() for program in programs}) == 2
    assert json.loads((project / "report.json").read_text())["policy"] in policies


def test_objects_without_bitcode_are_linked_with_a_note(tmp_path):
    project = compiled_project(tmp_path, "-fno-lto")
    result = project.run(WRAPPER, *OBJECTS, "-o", "records")
    [note] = result.stderr.splitlines()
    assert "records gets no clones" in note and "-fno-lto" in note
    assert_runs(project / "records")

    project.cc("-c", "main.c")
    counts = coverage(project.link(*OBJECTS))
    assert counts["hx"] == counts["h."] != counts["tx"]
