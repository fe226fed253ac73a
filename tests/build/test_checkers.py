"""The ubsan and msan families: they end on a real fault, and on nothing else."""

from harness.programs import afl_tool, run
from harness.projects import STANDALONE, build, make_project

OPTIONS = "abort_on_error=1:symbolize=0"


def crashes_under_fork_server(program, inputs):
    result = run(afl_tool("afl-showmap"), "-t", 60000, "-i", inputs, "-o", inputs.parent / "maps",
                 "--", program, check=False, cwd=inputs.parent,
                 env={"UBSAN_OPTIONS": OPTIONS, "MSAN_OPTIONS": OPTIONS + ":exit_code=86"})
    return "killed by signal" in result.stdout + result.stderr


def test_each_ends_on_its_own_fault_only(tmp_path):
    project = make_project(tmp_path / "project", """
        $CC -O1 -c checked_fuzzer.c
        $CXX checked_fuzzer.o $LIB_FUZZING_ENGINE -o $OUT/checked
    """)
    build(project, "--families", "ubsan,msan", env={"AFL_USE_UBSAN": 1})
    for text in ("fine!", "UUUUU", "MMMMM"):
        (tmp_path / text).mkdir()
        for name, contents in (("1", "other"), ("2", text), ("3", "later")):
            (tmp_path / text / name).write_text(contents)

    for family, fault, report in (("ubsan", "UUUUU", "runtime error: signed integer overflow"),
                                  ("msan", "MMMMM", "use-of-uninitialized-value")):
        program = project / "bin" / family / "checked"
        for text in ("fine!", fault):
            alone = run(program, tmp_path / text / "2", check=False,
                        env={f"{family.upper()}_OPTIONS": "symbolize=0"})
            assert (alone.returncode != 0) == (report in alone.stderr) == (text == fault)
            assert crashes_under_fork_server(program, tmp_path / text) == (text == fault)


def test_msan_leaves_out_a_target_that_would_give_false_reports(tmp_path):
    project = make_project(tmp_path / "project", STANDALONE + """
        echo '#include <string>
              int main(int, char** words) { return std::string(words[0]).append("a")[0]; }' > s.cpp
        $CXX $CXXFLAGS -O0 s.cpp -o $OUT/strings
        gcc -c magic.c
        $CC $CFLAGS standalone.c magic.o -o $OUT/mixed
    """)
    dropped, doubted = build(project, "--families", "msan").stderr.splitlines()
    assert "strings gets no msan build: it uses libstdc++" in dropped
    assert "mixed may get false reports from MSan" in doubted and "in magic.o writes" in doubted
    assert {path.name for path in (project / "bin/msan").iterdir()} == {"standalone", "mixed"}


def test_a_script_that_cannot_build_them_fails_only_if_they_are_named(tmp_path):
    project = make_project(tmp_path / "project", """
        [ $SANITIZER != undefined ]
        [ -z "${ADARARE_SANITIZE:-}" ] || echo no twin
        printf '#include <stdio.h>\\nint main() { return puts("__AFL_SHM_ID"); }' |
          gcc -xc - -o $OUT/stand_in
        mkdir $OUT/msan
    """)
    (project / "bin/msan").mkdir(parents=True)
    result = build(project, env={"ADARARE_SANITIZE": None})
    assert "the ubsan family failed: the script exited" in result.stderr
    assert "the msan family failed: $OUT/msan would take the place" in result.stderr
    assert "the coverage family failed: no program in $OUT has a coverage mapping" in result.stderr
    assert (project / "bin/asan/stand_in").exists()
    logs = project.glob("bin/.adarare-build/*.log")
    assert {log.stem for log in logs if "no twin" not in log.read_text()} == {"context", "ubsan"}
    assert build(project, "--families", "ubsan", check=False).returncode == 1
