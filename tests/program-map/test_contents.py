"""What the map says about a small program, and that it stays with the binary."""

import pytest

from harness.programs import WRAPPER, afl_tool, run
from harness.program_maps import TARGETS, Mapped, build, inspect_json

CALLERS = TARGETS / "callers.c"


def line_of(comment):
    lines = CALLERS.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith("// " + comment))


def test_edges_have_their_place_depth_and_neighbours(tmp_path):
    program = build(tmp_path / "callers", "-O1", "-g", CALLERS, ADARARE_CS_POLICY="off")
    assert program.map["policy"] == "off" and program.map["clones"] == []
    assert {edge["symbol"]: edge["depth"] for edge in program.edges.values()} == {
        "main": 0, "farewell": 1, "load_header": 1, "load_body": 1, "parse": 2, "leaf": 3}
    assert {edge["symbol"] for edge in program.edges.values() if edge["entry"]} == {
        "main", "farewell"}
    assert all(edge["file"].endswith("callers.c") for edge in program.edges.values())

    [allocates] = [edge for edge in program.edges.values() if edge["memory_calls"]]
    assert (allocates["line"], allocates["memory_calls"]) == (line_of("allocates"), 3)
    assert {program.edges[edge]["line"] for edge in allocates["predecessors"]} == {
        line_of("for the header"), line_of("for the body")}
    assert [edge["predecessors"] for edge in program.edges_in("leaf")] == [[allocates["id"]]] * 2


def test_a_clone_has_its_own_context_and_predecessors(tmp_path):
    program = build(tmp_path / "callers", "-O1", "-g", CALLERS)
    clones = {clone["function"]: clone for clone in program.map["clones"]}
    [site] = clones["parse"]["context"]
    assert (site["caller"], site["line"]) in {("load_header", line_of("for the header")),
                                              ("load_body", line_of("for the body"))}
    assert clones["parse"]["priority"] == site["priority"] == 0.5

    copies, originals = program.edges_in("parse.pcs.1"), program.edges_in("parse")
    assert [edge["original"] for edge in copies] == [edge["id"] for edge in originals]
    for copy, original in zip(copies, originals):
        [before_copy], [before_original] = copy["predecessors"], original["predecessors"]
        assert program.edges[before_copy]["symbol"] == site["caller"]
        assert program.edges[before_original]["symbol"] != site["caller"]


def test_a_chain_lists_the_outermost_call_first(tmp_path):
    source = tmp_path / "nested.c"
    source.write_text("void inner(void) {}\nvoid outer(void) { inner(); inner(); }\n"
                      "int main(void) { outer(); outer(); }")
    program = build(tmp_path / "nested", "-O0", "-g", source, ADARARE_CS_FILL=1)
    chains = {tuple((site["caller"], site["callee"], site["line"]) for site in clone["context"])
              for clone in program.map["clones"]}
    assert (("main", "outer", 3), ("outer", "inner", 2)) in chains


def test_the_first_clone_stands_in_for_an_original_that_is_gone(tmp_path):
    program = build(tmp_path / "orphans", "-O0", TARGETS / "orphans.ll", ADARARE_CS_POLICY="off")
    [first], [second] = program.edges_in("gone.pcs.1"), program.edges_in("gone.pcs.2")
    assert first["original"] == second["original"] == first["id"]
    assert [clone["function"] for clone in program.map["clones"]] == ["gone", "gone"]
    assert (first["file"], first["line"]) == ("", 0)


def test_the_map_repeats_and_survives_packaging(tmp_path):
    flags = ("-O1", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections", CALLERS)
    program = build(tmp_path / "first", *flags)
    build(tmp_path / "second", *flags)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    run("install", "-s", tmp_path / "first", tmp_path / "installed")
    run("strip", "--strip-all", "--strip-unneeded", tmp_path / "second")
    assert Mapped(tmp_path / "installed").map == Mapped(tmp_path / "second").map == program.map


def test_a_shared_library_is_entered_through_its_exports(tmp_path):
    program = build(tmp_path / "library.so", "-O1", "-shared", "-fPIC", CALLERS,
                    ADARARE_CS_POLICY="off", AFL_LLVM_LTO_DONTWRITEID=1)
    assert program.map["map_size"] == max(program.edges) + 1
    assert all(edge["entry"] and edge["depth"] == 0 for edge in program.edges_in("leaf"))


def test_a_switch_after_a_switch_takes_linear_space(tmp_path):
    cases = "".join(f"case {n}: sink = {n}; sink += {n * n}; sink ^= {n} * sink; break;\n"
                    for n in range(200))
    source = tmp_path / "switches.c"
    source.write_text(f"volatile int sink;\nint main(void) {{ switch (sink) {{ {cases} }}\n"
                      f"switch (sink) {{ {cases} }} }}")
    program = build(tmp_path / "switches", "-O0", source)
    assert sum(len(edge["predecessors"]) for edge in program.edges.values()) >= 200 * 200
    assert program.map["stored_bytes"] < 8 * len(program.edges)


def test_ids_that_are_computed_at_run_time_give_no_map(tmp_path):
    if b"AFL_LLVM_LTO_CALLER" not in afl_tool("afl-clang-lto").read_bytes():
        pytest.skip("this AFL++ has no caller mode for LTO")
    result = run(WRAPPER, "-O1", CALLERS, "-o", tmp_path / "callers",
                 env={"AFL_LLVM_LTO_CALLER": 1, "ADARARE_CS_POLICY": "off"})
    assert "gets no program map" in result.stderr
    assert inspect_json(tmp_path / "callers")["reason"] == "computed_ids"
