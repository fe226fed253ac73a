"""Where AFL++ or clang alone would make a wrong program, or a silently blind one."""

import json
import re
from pathlib import Path

import pytest

from builds.records import coverage, llvm_tool
from harness.program_maps import build
from harness.programs import ADARARE, WRAPPER, afl_tool, run

TARGETS = Path(__file__).parent / "targets"


def warnings(result):
    return [line for line in result.stderr.splitlines() if line.startswith("adarare-clang-lto")]


def symbols(program):
    return {edge["symbol"] for edge in program.edges.values()}


def test_vector_selects_stay_correct_and_stay_vectors(tmp_path):
    unit = tmp_path / "unit.o"
    run(afl_tool("afl-clang-lto"), "-O2", "-c", TARGETS / "vector_select.c", "-o", unit)
    assert re.search(r"select <\d+ x i1>", run(llvm_tool("llvm-dis"), unit, "-o", "-").stdout)

    program = build(tmp_path / "program", "-O2", unit)
    assert run(program.path, input="a,b," * 50).stdout == "a.b." * 50 + " 275\n"
    program.check_traces([b"a,b," * 50, b"," * 9])
    assert re.search(r"pcmpeqb|cmeq", run("objdump", "-d", program.path).stdout)


def test_no_function_is_skipped_for_its_name(tmp_path):
    program = build(tmp_path / "program", "-O1", TARGETS / "skipped_names.cpp", cxx=True)
    texts = ["....."] + ["." * place + "x" + "." * (4 - place) for place in range(5)]
    assert len({frozenset(edges) for edges in coverage(program.path, texts).values()}) == 6
    named = {line.split()[-1] for line in run("nm", program.path).stdout.splitlines()}
    assert symbols(program) <= named and "start" not in symbols(program)
    assert not [name for name in named if "shown" in name]


def test_lists_go_by_the_real_names(tmp_path):
    unit = tmp_path / "unit.o"
    run(WRAPPER, "-O1", "-c", TARGETS / "skipped_names.cpp", "-o", unit)
    (tmp_path / "list").write_text("fun:_Z5parse*__cxx11*\nfun:*shown*\n")
    allowed, rest = (
        symbols(build(tmp_path / "program", unit, cxx=True, **{variable: tmp_path / "list"}))
        for variable in ("AFL_LLVM_ALLOWLIST", "AFL_LLVM_DENYLIST"))
    assert [name[:8] for name in allowed] == ["_Z5parse"]
    assert not allowed & rest and {"main", "lib__sanity", "restart"} <= rest


def test_an_allow_list_finds_inlined_code_or_the_link_says_why_not(tmp_path):
    (tmp_path / "parse.c").write_text(
        "#include <stdio.h>\nvoid parse(void) { if (getchar() == 'x') puts(\"x\"); }")
    (tmp_path / "main.c").write_text("void parse(void); int main(void) { parse(); }")
    run(WRAPPER, "-O2", "-g", "-c", "parse.c", "main.c", cwd=tmp_path)

    def link(entry):
        (tmp_path / "list").write_text(entry)
        return warnings(run(WRAPPER, "-O2", "main.o", "parse.o", "-o", "program", cwd=tmp_path,
                            env={"AFL_LLVM_ALLOWLIST": "list"}))

    for entry in ("fun: parse", "src: parse.c"):
        assert link(entry) == []
        edges = coverage(tmp_path / "program", ["x", "y"])
        assert edges["x"] != edges["y"]
    [warning] = link("fun: prase")
    assert "program has no coverage: AFL_LLVM_ALLOWLIST=list" in warning


def test_a_configure_test_finds_its_data_in_the_object(tmp_path):
    """The first is how Autoconf's archive tells the byte order of a double."""
    (tmp_path / "conftest.c").write_text(
        "double d = 9.0904234967036810337470478905505011476211692735615632014797120844053488e+223;"
        "int main(void) { return 0; }")
    run(WRAPPER, "-c", "-O2", "conftest.c", cwd=tmp_path)
    assert b"seesnoon" in (tmp_path / "conftest.o").read_bytes()
    assert warnings(run(WRAPPER, "conftest.o", "-o", "conftest", cwd=tmp_path)) == []
    run(tmp_path / "conftest")
    run(WRAPPER, "-c", "conftest.c", cwd=tmp_path, env={"AFL_USE_CFISAN": 1})


def test_the_driver_is_not_taken_for_source_code(tmp_path):
    (tmp_path / "harness").write_text("int LLVMFuzzerTestOneInput(char* d, long n) { return 0; }")
    for words in (["harness", "-fsanitize=fuzzer"], ["-fsanitize=fuzzer", "harness"]):
        run(WRAPPER, "-Werror", "-xc", *words, cwd=tmp_path)
        assert "Execution successful" in run("./a.out", "harness", cwd=tmp_path).stdout


def test_dlopen_gets_a_warning_whose_cure_works(tmp_path):
    (tmp_path / "plugin.c").write_text(
        "#include <stdlib.h>\nvoid go(void) {" + "if (rand() >= 0) srand(1);" * 100 + "}")
    (tmp_path / "host.c").write_text("""
        #include <dlfcn.h>
        int main(void) {
          void (*go)(void) = dlsym(dlopen(PLUGIN, RTLD_NOW), "go");
          __AFL_INIT();
          go();
        }""")
    run(WRAPPER, "-O1", "-shared", "plugin.c", "-o", "plugin.so", cwd=tmp_path)
    link = (WRAPPER, f'-DPLUGIN="{tmp_path}/plugin.so"', "host.c", "-o", "host")
    [warning] = warnings(run(*link, cwd=tmp_path))
    cure = warning.split("`")[1].replace("LIBRARY", "plugin").split()
    run(*link, *cure, cwd=tmp_path)
    assert len(coverage(tmp_path / "host", ["x"])["x"]) >= 100


@pytest.mark.parametrize("flags, variables", [
    (["-O2"], {"AFL_USE_UBSAN": 1}),
    (["-Os", "-fsanitize=undefined", "-fsanitize-trap=undefined"], {}),
])
def test_each_of_ubsans_traps_keeps_its_line(tmp_path, flags, variables):
    source = TARGETS / "three_faults.c"
    run(WRAPPER, "-g", *flags, source, "-o", tmp_path / "program", env=variables)
    assert run(tmp_path / "program", input="x").returncode == 0
    crashes = tmp_path / "out/default/crashes"
    crashes.mkdir(parents=True)
    (tmp_path / "out/default/queue").mkdir()
    for number, letter in enumerate("abc"):
        (crashes / f"id:00000{number}").write_text(letter)
    found = run(ADARARE, "triage", tmp_path / "out", "--json", "--", tmp_path / "program",
                check=False)
    lines = [number for number, line in enumerate(source.read_text().splitlines(), 1)
             if "// fault" in line]
    assert sorted(bug["line"] for bug in json.loads(found.stdout)["bugs"]) == lines
