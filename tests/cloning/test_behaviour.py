"""Cloning changes nothing that a program, a debugger or a sanitizer can see."""

import re

from cloning.builds import CLONING_POLICIES, TARGETS, build, build_plain
from harness.programs import WRAPPER, WRAPPER_CXX, afl_tool, run

EVERYTHING = {"fill": 1, "promote": 8, "budget": "20x"}


def obstacles(program):
    ordinary = {None, "last_use", "recursive", "zero_priority", "budget"}
    return {site["callee"]: site["reason"] for site in program.report["sites"]
            if site["reason"] not in ordinary}


def same_output_under_every_policy(folder, arguments, cxx=False):
    """Returns the last program."""
    expected = run(build_plain(folder / "plain", *arguments, cxx=cxx).path).stdout
    for policy in CLONING_POLICIES:
        program = build(folder / "program", *arguments, cxx=cxx, policy=policy, **EVERYTHING)
        assert run(program.path).stdout == expected, policy
    return program


def test_c_features(tmp_path):
    run("cc", "-c", TARGETS / "c_features_native.c", "-o", tmp_path / "native.o")
    for level in ("-O0", "-O2"):
        run(WRAPPER, level, "-c", TARGETS / "c_features.c", "-o", tmp_path / "features.o")
        program = same_output_under_every_policy(
            tmp_path, [level, tmp_path / "features.o", tmp_path / "native.o", "-Wl,--wrap=wrapped"])
        assert set() == {
            "own_address", "static_local", "variadic", "by_value", "set_jump", "tail_a", "tail_b",
            "plain_assembly", "not_overridden", "called_natively", "aliased", "count_up"
        } - program.cloned_functions()
        assert obstacles(program).items() >= {
            "computed_goto": "label_address", "labelled_assembly": "assembly",
            "in_section": "section", "wrapped": "interposable", "construct": "not_instrumented",
        }.items()


def test_cxx_features(tmp_path):
    source = TARGETS / "cxx_features.cpp"
    for level in ("-O0", "-O2"):
        run(WRAPPER_CXX, level, "-c", source, "-o", tmp_path / "first.o")
        run(WRAPPER_CXX, level, "-c", source, "-DSECOND_UNIT", "-o", tmp_path / "second.o")
        program = same_output_under_every_policy(
            tmp_path, [level, tmp_path / "first.o", tmp_path / "second.o"], cxx=True)
        demangled = run("c++filt", *program.clones()).stdout
        for name in ("inline_counter(", "templated<int>(", "thrower(", "catcher(", "::Guard(",
                     "::~Guard(", "Square::area(", "Broken::area("):
            assert name in demangled


def test_ifunc_resolvers_and_their_callees_are_left_alone(tmp_path):
    (tmp_path / "deny").write_text("fun:resolve\nfun:choose_helper\n")
    program = build(tmp_path / "program", "-O0", TARGETS / "ifunc.c",
                    env={"AFL_LLVM_DENYLIST": tmp_path / "deny"}, **EVERYTHING)
    assert run(program.path).stdout == "0 4\n0 4\n"
    assert program.cloned_functions() == {"doubled", "read_flag"}
    assert obstacles(program) == {"choose_helper": "ifunc_resolver"}


def test_a_shared_librarys_functions_can_still_be_interposed(tmp_path):
    library = build(tmp_path / "libhook.so", "-O0", "-shared", TARGETS / "library.c",
                    env={"AFL_LLVM_LTO_DONTWRITEID": 1, "AFL_LLVM_LTO_STARTID": 100}, **EVERYTHING)
    assert library.cloned_functions() == {"helper"}
    assert obstacles(library) == {"hook": "interposable"}
    assert ".pcs." not in run("nm", "-D", library.path).stdout

    (tmp_path / "main.c").write_text(
        "void run_library(void); int hook(int* x) { return *x * 10; }"
        "int main() { run_library(); }")
    program = build(tmp_path / "program", tmp_path / "main.c", library.path)
    assert run(program.path).stdout == "-30 40 40\n"


def test_asan_finds_the_same_bugs_with_the_same_stack_traces(tmp_path):
    llvm = run(afl_tool("afl-clang-lto"), "-print-prog-name=llvm-symbolizer").stdout.strip()

    def findings(program):
        found = []
        for bug in "gshudf":
            for caller in "ab":
                text = run(program.path, bug, caller, check=False, env={
                    "ASAN_OPTIONS": "symbolize=1:detect_leaks=0:abort_on_error=0",
                    "ASAN_SYMBOLIZER_PATH": llvm}).stderr
                kind = re.search(r"SUMMARY: AddressSanitizer: (\S+)", text)[1]
                frames = re.findall(r"#\d+ \S+ in (\w+)\S* \S*(bugs\.c:\d+)", text)
                assert frames
                found.append((kind, frames))
        return found

    asan = {"AFL_USE_ASAN": 1}
    expected = findings(build_plain(tmp_path / "plain", "-g", "-O1", TARGETS / "bugs.c", env=asan))
    assert len({kind for kind, _ in expected}) == 5
    program = build(tmp_path / "program", "-g", "-O1", TARGETS / "bugs.c", env=asan)
    assert program.cloned_functions() == {"poke", "copy", "release", "own_frame"}
    # ASan stores the address of a function in its frame, which is no reason to keep the original.
    assert "own_frame.pcs.2" not in program.clones()
    assert findings(program) == expected


def test_allow_and_deny_lists_apply_to_clones_as_to_originals(tmp_path):
    def instrumented(variable, lines, arguments=("-O0", TARGETS / "shapes.c")):
        (tmp_path / "list").write_text(lines)
        found = []
        for builder in (build_plain, build):
            ids = tmp_path / f"{builder.__name__}.ids"
            ids.write_text("")
            program = builder(tmp_path / "program", "-g", *arguments,
                              env={variable: tmp_path / "list", "AFL_LLVM_DOCUMENT_IDS": ids})
            found.append(set(re.findall(r"Function=(\S+)", ids.read_text())))
        # AFL++ is shown under an alias what the list means and it would overlook.
        aliases = {name for name in found[1] if name.startswith("adarare.shown.")}
        assert aliases <= {"adarare.shown.main.shown"}
        assert found[1] - aliases == found[0] | program.clones()
        assert program.cloned_functions() <= found[0]
        assert program.has_the_predicted_map()
        return program.cloned_functions()

    every = {"mix", "middle", "leaf", "even", "odd"}
    assert instrumented("AFL_LLVM_ALLOWLIST", "fun: mix # why\r\n\r\nleaf") == {"mix", "leaf"}
    assert instrumented("AFL_LLVM_DENYLIST", "fun:mix\nfun:odd\n") == every - {"mix", "odd"}
    # This also matches the suffix of every clone.
    assert instrumented("AFL_LLVM_DENYLIST", "fun:*p*\n") == every
    # Before AFL++ 5.02c, a pattern need only match the end of a name.
    assert instrumented("AFL_LLVM_DENYLIST", "fun:ix\n") in (every, every - {"mix"})

    # AFL++ can only tell the file of optimised functions.
    optimised = ("-O2", TARGETS / "two_callers.c")
    assert instrumented("AFL_LLVM_ALLOWLIST", "src:two_callers.c\n", optimised) == {"parse"}
    assert instrumented("AFL_LLVM_DENYLIST", "two_callers.c\n", optimised) == set()


def test_a_list_in_a_pipe_still_reaches_afl(tmp_path):
    run(WRAPPER, "-c", TARGETS / "two_callers.c", "-o", tmp_path / "unit.o")
    run(WRAPPER, tmp_path / "unit.o", "-o", tmp_path / "program", input="fun:main\n",
        env={"AFL_LLVM_DENYLIST": "/dev/stdin", "AFL_LLVM_DOCUMENT_IDS": tmp_path / "ids"})
    instrumented = set(re.findall(r"Function=(\S+)", (tmp_path / "ids").read_text()))
    assert instrumented == {"load_header", "load_trailer", "parse", "parse.pcs.1"}
