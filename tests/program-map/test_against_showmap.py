"""Whatever afl-showmap sees covered, the map explains."""

from pathlib import Path

import pytest

from harness.programs import SOURCE, run
from harness.program_maps import TARGETS, build, mutants

SHAPES = TARGETS / "shapes.c"
COMMANDS = mutants([b"cacz", b"g0g1g2", b"h0h1", b"i0i1", b"j0j1", b"q_______dacb", b"s_",
                    b"xyzzy_"], 40)

MODES = {
    "default": (["-O2"], {}),
    "unoptimised": (["-O0"], {}),
    "late-fork-server": (["-O2", "-DLATE"], {}),
    "start-id": (["-O2"], {"AFL_LLVM_LTO_STARTID": 70000}),
    "skip-never-zero": (["-O2"], {"AFL_LLVM_SKIP_NEVERZERO": 1}),
    "thread-safe": (["-O2"], {"AFL_LLVM_THREADSAFE_INST": 1}),
    "cmplog": (["-O2"], {"AFL_LLVM_CMPLOG": 1}),
    "laf": (["-O2"], {"AFL_LLVM_LAF_ALL": 1}),
    "asan": (["-O2"], {"AFL_USE_ASAN": 1}),
}


@pytest.mark.parametrize("mode", MODES)
def test_every_shape_of_control_flow(tmp_path, mode):
    flags, variables = MODES[mode]
    program = build(tmp_path / "shapes", SHAPES, *flags, **variables)
    program.check_ids()
    covered = set().union(*program.check_traces(COMMANDS))
    assert len(covered) > len(program.edges) / 3
    assert min(program.edges) - variables.get("AFL_LLVM_LTO_STARTID", 0) in range(1, 6)
    entered = {edge["symbol"] for edge in program.edges.values() if edge["entry"]}
    assert not entered & {"jump", "leave", "hidden"}


def test_a_map_at_a_fixed_address(tmp_path):
    # This program has no select, on which AFL++ itself fails in this mode.
    program = build(tmp_path / "fixed", TARGETS / "callers.c", "-O1", AFL_LLVM_MAP_ADDR="0x10000")
    assert program.edges == build(tmp_path / "usual", TARGETS / "callers.c", "-O1").edges
    program.check_traces([b"x!x!", b"a", b"abx_"])


def test_paths_lead_through_a_function_on_the_deny_list(tmp_path):
    (tmp_path / "deny").write_text("fun: obey\n")
    program = build(tmp_path / "shapes", SHAPES, "-O2", AFL_LLVM_DENYLIST=tmp_path / "deny")
    program.check_ids()
    program.check_traces(COMMANDS)
    assert "obey" not in {edge["symbol"] for edge in program.edges.values()}
    first = program.edges_in("leave")[0]
    assert not first["entry"]
    assert "serve" in {program.edges[edge]["symbol"] for edge in first["predecessors"]}


def test_only_functions_on_the_allow_list_have_edges(tmp_path):
    (tmp_path / "allow").write_text("fun: obey\nfun: note\n")
    program = build(tmp_path / "shapes", SHAPES, "-O2", AFL_LLVM_ALLOWLIST=tmp_path / "allow")
    program.check_traces(COMMANDS)
    assert {edge["symbol"].split(".")[0] for edge in program.edges.values()} == {"obey", "note"}


@pytest.mark.skipif(not Path("/usr/include/stb/stb_image.h").exists(), reason="needs libstb-dev")
def test_stb_image_in_persistent_mode(tmp_path):
    sources = SOURCE / "benchmarks/targets"
    run("cc", sources / "stb_image_seeds.c", "-lm", "-o", tmp_path / "write_seeds")
    run(tmp_path / "write_seeds", cwd=tmp_path)
    program = build(tmp_path / "stb", "-O1", sources / "stb_image.c", sources / "afl_main.c", "-lm",
                    ADARARE_CS_BUDGET="1.5x", AFL_LLVM_DOCUMENT_IDS=tmp_path / "ids")
    program.check_ids()
    seeds = [seed.read_bytes() for seed in sorted(tmp_path.glob("seed.*"))]
    traces = program.check_traces(mutants(seeds, 300))
    program.check_tightness(traces, entry_share=0.03)
    covered = set().union(*traces)
    assert len(covered) > 400
    assert any(program.edges[edge]["original"] != edge for edge in covered)
    assert program.map["stored_bytes"] < 16 * len(program.edges)

    # AFL++ can list the function of each block's id.
    rows = [dict(field.split("=") for field in line.split())
            for line in (tmp_path / "ids").read_text().splitlines()]
    assert {int(row["edgeID"]): row["Function"] for row in rows} == {
        edge["id"]: edge["symbol"] for edge in program.edges.values() if not edge["choice"]}

    for edge in program.edges.values():
        original = program.edges[edge["original"]]
        assert original["symbol"] == edge["symbol"].split(".pcs.")[0]
        assert all(original[key] == edge[key] for key in ("file", "line", "choice", "memory_calls"))


def test_a_json_parser_that_throws(tmp_path):
    # AFL++ 4.04c skips every function whose name mentions the newer std::string.
    program = build(tmp_path / "json", "-O1", "-D_GLIBCXX_USE_CXX11_ABI=0", TARGETS / "json.cpp",
                    cxx=True, ADARARE_CS_BUDGET="1.5x")
    program.check_ids()
    seeds = [b'{"a": [1, -2.5e3, true, null], "b": {"c": "\\u00e9\\n"}}', b'{"b": 1}', b"[1e999]"]
    traces = program.check_traces(mutants(seeds, 200))
    program.check_tightness(traces, entry_share=0.1)
    assert len(set().union(*traces)) > 300
