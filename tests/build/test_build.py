"""`adarare build` with the real compilers."""

import os
import pty
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness.programs import ADARARE, afl_tool, environment, run
from harness.projects import STANDALONE, build, make_project

FAMILIES = ["plain", "cmplog", "laf", "asan", "ubsan", "libfuzzer", "coverage"]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*")
            if path.is_file() and path.relative_to(folder).parts[0] != "bin"}


def test_every_family_from_a_script_that_builds_in_its_tree(tmp_path):
    project = make_project(tmp_path / "project", """
        make libmagic.a
        $CXX $CXXFLAGS magic_fuzzer.cpp libmagic.a $LIB_FUZZING_ENGINE -o $OUT/magic
        cp $SRC/magic.dict $OUT/
        echo seeds > $OUT/magic_seed_corpus.zip
        cp magic.o $OUT/
        rm -r $SRC/*
    """)
    (project / "Makefile").write_text("libmagic.a: magic.o\n\t$(AR) rcs $@ $^\n")
    (project / "magic.dict").write_text('"BOOM"\n')
    run("make", "libmagic.a", cwd=project)  # the user's own, without instrumentation
    before = contents(project)

    output = build(project, env={"AFL_USE_ASAN": "1", "AFL_LLVM_CMPLOG": "1"}).stdout

    assert contents(project) == before
    assert "[2/" in output and "bin/laf/magic" in output
    bin = project / "bin"
    assert (bin / "magic.dict").read_text() == '"BOOM"\n'
    assert (bin / "magic_seed_corpus.zip").exists()
    assert all(path.is_file() for path in (bin / ".adarare-build").iterdir())

    for name, text in {"fine": "BOOx", "crash": "BOOM", "overread": "READ"}.items():
        (tmp_path / name).write_text(text)
    for family in ["."] + FAMILIES:
        target = bin / family / "magic"
        failed = [name for name in ("fine", "crash", "overread")
                  if run(target, tmp_path / name, check=False, cwd=tmp_path,
                         env={"ASAN_OPTIONS": "symbolize=0:detect_leaks=0",
                              "UBSAN_OPTIONS": "symbolize=0"}).returncode != 0]
        assert failed == (["crash", "overread"] if family == "asan" else ["crash"]), family
        library = (bin / family / "magic.o").read_bytes()
        assert (b"__cmplog_ins_hook" in library) == (family == "cmplog")
        assert (b"__sanitizer_cov_8bit" in library) == (family == "libfuzzer")
    fuzzed = run(bin / "libfuzzer/magic", "-runs=1", cwd=tmp_path)
    assert "inline 8-bit counters" in fuzzed.stderr


def test_only_the_context_family_has_clones(tmp_path):
    project = make_project(tmp_path / "project", "$CC $CFLAGS twice.c -o $OUT/twice\n")
    (project / "twice.c").write_text("""
        __attribute__((noinline)) int walk(const char* p) { return *p == 7 ? puts(p) : *p; }
        char left[9], right[9];
        int main() { read(0, left, 8); read(0, right, 8); return walk(left) + walk(right); }
    """)
    build(project, "--families", "plain,context",
          env={"CFLAGS": "-include stdio.h -include unistd.h", "ADARARE_CS_REPORT": "sites.json"})
    assert b"walk.pcs." in (project / "bin/twice").read_bytes()
    assert b"walk.pcs." not in (project / "bin/plain/twice").read_bytes()
    assert '"predictive"' in (project / "sites.json").read_text()


def test_laf_rewards_each_byte_of_a_comparison(tmp_path):
    project = make_project(tmp_path / "project", "$CC $CFLAGS word.c -o $OUT/word\n")
    (project / "word.c").write_text("""
        #include <unistd.h>
        unsigned word;
        int main() { read(0, &word, 4); if (word == 0x4d4f4f42) write(1, "!", 1); }
    """)
    build(project, "--families", "plain,laf")
    for family, distinct in [("plain", 1), ("laf", 4)]:
        traces = {run(afl_tool("afl-showmap"), "-q", "-t", "9000", "-o", "-", "--",
                      project / "bin" / family / "word", input=text).stdout
                  for text in ("xxxx", "xxxM", "xxOM", "xOOM")}
        assert len(traces) == distinct


def test_a_rerun_replaces_the_chosen_families_and_keeps_the_rest(tmp_path):
    project = make_project(tmp_path / "project", STANDALONE + """
        cp $OUT/standalone $WORK/second
        ln -s $WORK/second $OUT/second
        ln -s $OUT/standalone $OUT/third
    """)
    output = build(project, "--families", "libfuzzer,plain,context").stdout
    assert "bin/second and 2 more" in output and "left out" in output
    assert not (project / "bin/libfuzzer").exists()
    (project / "bin/notes").write_text("mine")

    build(project, "--families", "context", env={"CFLAGS": "-DWORD=7"})

    for name in ("standalone", "second", "third"):
        assert run(project / "bin" / name).stdout.startswith("7 ")
    assert run(project / "bin/plain/standalone").stdout.startswith("0 ")
    assert (project / "bin/notes").read_text() == "mine"


def test_a_failure_names_the_family_and_its_log(tmp_path):
    project = make_project(tmp_path / "project", """
        if [ -n "${AFL_LLVM_CMPLOG:-}" ]; then echo broken >&2; echo why > config.log; exit 3; fi
    """ + STANDALONE)
    result = build(project, "--families", "plain,cmplog,laf", check=False)
    assert result.returncode == 1
    for text in ("cmplog family failed", "status 3", "  broken", "bin/.adarare-build/cmplog.log",
                 "--families cmplog"):
        assert text in result.stderr
    assert (project / "bin/.adarare-build/cmplog.log").read_text() == "broken\n"
    assert (project / "bin/.adarare-build/cmplog/src/config.log").exists()
    assert (project / "bin/laf/standalone").exists()


def test_a_script_that_ignores_the_compiler_stops_the_build(tmp_path):
    project = make_project(tmp_path / "project", "gcc standalone.c -o $OUT/standalone\n")
    result = build(project, check=False)
    assert result.returncode == 1
    assert "no instrumented program in $OUT" in result.stderr
    assert "plain" not in result.stdout


def test_objects_of_another_family_are_refused(tmp_path):
    project = make_project(tmp_path / "project", """
        [ -e "$1" ] || $CC $CFLAGS -c standalone.c -o "$1"
        $CC $CFLAGS "$1" -s -o $OUT/standalone
    """)
    result = build(project, script=["./build.sh", tmp_path / "shared.o"], check=False)
    assert result.returncode == 1
    assert "plain build of standalone holds objects of the context family" in result.stderr
    assert not (project / "bin/plain").exists()


def test_paths_and_links_lead_into_the_copy(tmp_path):
    sources = tmp_path / "src"
    project = make_project(sources / "project", """
        cd "$(dirname "$0")"
        [ "$PWD" = "$SRC/project" ] && [ "$1" = "[a,b] c" ] && [ "$(cat outside)" = kept ] || exit 1
        echo changed > inside
        $CC $CFLAGS $PWD/standalone.c -o $OUT/standalone
    """)
    (tmp_path / "outside").write_text("kept")
    (sources / "notes").write_text("kept")
    (project / "outside").symlink_to("../../outside")
    (project / "inside").symlink_to(sources / "notes")
    (project / "loop").symlink_to("loop")
    os.mkfifo(project / "pipe")

    for folder, options, script, env in [
        (project, ["--src", ".."], project / "build.sh", {}),
        (tmp_path, [], "src/project/build.sh", {"SRC": "src/"}),
    ]:
        build(folder, "--families", "context", *options, script=[script, "[a,b] c"], env=env)
        assert run(folder / "bin/standalone").stdout == f"0 {project}/standalone.c\n"
    assert (sources / "notes").read_text() == "kept"


def test_a_folder_with_spaces_and_a_script_saved_on_windows(tmp_path):
    project = make_project(tmp_path / "my project", "")
    script = project / "build.sh"
    saved = b"\xef\xbb\xbf#!/bin/bash\r\ncd $SRC\r\n" + STANDALONE.replace("\n", "\r\n").encode()
    script.write_bytes(saved)
    script.chmod(0o644)
    (tmp_path / "tmp").mkdir()
    build(project, "--families", "context", "-o", "my bin", script=["build.sh"],
          env={"TMPDIR": tmp_path / "tmp"})
    assert run(project / "my bin/standalone").stdout.startswith("0 ")
    assert script.read_bytes() == saved
    assert not list((tmp_path / "tmp").iterdir())


def test_bad_arguments_are_refused_before_anything_is_made(tmp_path):
    project = make_project(tmp_path / "project", STANDALONE)
    for options, script, env, message in [
        (["--families", "tsan"], ["./build.sh"], {}, "context, plain, cmplog"),
        ([], ["./missing.sh"], {}, "cannot find the build script ./missing.sh"),
        ([], [], {}, "SCRIPT is required"),
        (["--src", "nowhere"], ["./build.sh"], {}, "nowhere does not exist"),
        (["-o", "."], ["./build.sh"], {}, "a folder of its own"),
        (["-o", "magic.c"], ["./build.sh"], {}, "is not a folder"),
        ([], ["./build.sh"], {"ADARARE_CS_POLICY": "best"}, "ADARARE_CS_POLICY"),
    ]:
        result = build(project, *options, script=script, env=env, check=False)
        assert result.returncode != 0 and message in result.stderr
    assert not (project / "bin").exists()


def test_a_running_build_shows_its_log_locks_its_folder_and_stops_cleanly(tmp_path):
    project = make_project(tmp_path / "project", "echo process $$ waits; exec sleep 600\n")
    screen, terminal = pty.openpty()
    with subprocess.Popen([ADARARE, "build", "--", "./build.sh"], cwd=project, stdout=terminal,
                          env=environment(SRC=None, TERM="xterm"),
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as first:
        try:
            os.close(terminal)
            shown = b""
            deadline = time.monotonic() + 60
            while b" waits" not in shown and time.monotonic() < deadline:
                shown += os.read(screen, 4096)
            assert "another build" in build(project, check=False).stderr
        finally:
            first.send_signal(signal.SIGINT)
    assert first.returncode == 130
    script = int(shown.split(b"process ")[1].split()[0])
    assert not Path(f"/proc/{script}").exists()
    assert not (project / "bin/.adarare-build/context").exists()


@pytest.mark.skipif(not shutil.which("hfuzz-clang"), reason="hfuzz-clang is not on PATH")
def test_honggfuzz(tmp_path):
    project = make_project(tmp_path / "project", """
        $CC $CFLAGS -c magic.c
        $CXX $CXXFLAGS magic_fuzzer.cpp magic.o "$LIB_FUZZING_ENGINE" -o $OUT/magic
    """)
    build(project, "--families", "honggfuzz")
    assert run(project / "bin/honggfuzz/magic", input="BOOM", check=False).returncode != 0
    assert run(project / "bin/honggfuzz/magic", input="fine").returncode == 0
