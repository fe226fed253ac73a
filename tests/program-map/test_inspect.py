"""`adarare inspect`, as a user sees it."""

from harness.programs import ADARARE, afl_tool, run
from harness.program_maps import TARGETS, build, inspect_json

CALLERS = TARGETS / "callers.c"


def inspect(*arguments, **options):
    return run(ADARARE, "inspect", *arguments, **options)


def test_the_text_says_what_was_cloned_for_whom_and_why(tmp_path):
    program = build(tmp_path / "callers", "-O1", "-g", "-x", "c++", CALLERS, cxx=True)
    text = inspect(program.path).stdout
    [site] = next(clone["context"] for clone in program.map["clones"]
                  if clone["symbol"] == "_Z5parsePKc.pcs.1")
    assert site["caller"] in ("load_header()", "load_body()")
    assert f"{len(program.edges)} edges in a coverage map of {program.map['map_size']}" in text
    assert "predictive" in text and "_Z" not in text
    assert ("parse(char const*): 1 clone, 2 edges\n  .pcs.1, priority 0.5\n"
            f"    for {site['caller']} at {site['file']}:{site['line']}\n") in text
    assert inspect(program.path, "--edges").stdout.count("\nedge ") == len(program.edges)
    assert "edges" not in inspect_json(program.path)["map"]


def test_long_lists_are_cut_short_and_names_stay_text(tmp_path):
    calls = "".join(f"static char a{n}[2]; use(a{n});" for n in range(9))
    source = tmp_path / "many.c"
    source.write_text('#include <stdio.h>\n#line 1 "odd\\033[2J\\377.c"\n'
                      "__attribute__((noinline)) void use(char* text) { fgets(text, 2, stdin); }\n"
                      f"int main(void) {{ {calls} }}")
    program = build(tmp_path / "many", "-O1", "-g", source, ADARARE_CS_BUDGET=100)
    assert len(program.map["clones"]) == 8
    assert program.map["clones"][0]["context"][0]["file"] == "odd\x1b[2J\ufffd.c"
    text = inspect(program.path).stdout
    assert text.count(".pcs.") == 4 and "and 4 more: add --all" in text
    assert "odd\\x1b[2J" in text and "\x1b" not in text
    assert inspect(program.path, "--all").stdout.count(".pcs.") == 8


def test_a_file_without_a_map_gets_advice(tmp_path):
    run(afl_tool("afl-clang-lto"), CALLERS, "-o", tmp_path / "afl")
    (tmp_path / "script").write_text("#!/bin/sh\n")
    for path, reason, advice in ((tmp_path / "afl", "afl_only", "`adarare fuzz` can run it"),
                                 ("/bin/sh", "not_instrumented", "CC=adarare-clang-lto"),
                                 (tmp_path / "script", "not_a_program", ".libs/")):
        text = inspect(path).stdout
        assert "has no program map" in text and advice in text
        answer = inspect_json(path)
        assert (answer["map"], answer["reason"]) == (None, reason)


def test_bad_input_is_refused(tmp_path):
    intact = build(tmp_path / "callers", "-O1", CALLERS).path.read_bytes()
    (tmp_path / "newer").write_bytes(intact.replace(b"ADPM\1", b"ADPM\2"))
    (tmp_path / "damaged").write_bytes(intact.replace(b"\x0apredictive", b"\x0aPredictive"))
    for name, complaint in (("newer", "Upgrade AdaRare"), ("damaged", "is damaged"),
                            ("absent", "No such file"), (".", "is a folder")):
        result = inspect(tmp_path / name, check=False)
        assert (result.returncode, result.stdout) == (1, "") and complaint in result.stderr
    assert inspect(check=False).returncode == 2
