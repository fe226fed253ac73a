"""The evaluator, on each way in which a target takes its input."""

import pytest

from engines.instances import CRASH, HANG, KEY, LEAK, SEED, TARGETS as WITNESS, build
from ensemble.ensembles import TARGETS, Ensemble
from harness.leftovers import kill_whatever_runs
from harness.programs import afl_tool, run

# The compiler, its arguments and the target's.
KINDS = {
    "file": ("afl-clang-lto", [TARGETS / "reader.c"], ["@@"]),
    "stdin": ("afl-clang-fast", [TARGETS / "reader.c"], []),
    "persistent": ("afl-clang-lto", [TARGETS / "reader.c", "-DPERSISTENT"], []),
    "shared": ("afl-clang-lto", ["-fsanitize=fuzzer"], []),
}


@pytest.mark.parametrize("kind", KINDS)
def test_inputs_are_sorted_and_measured(tmp_path, kind):
    compiler, flags, arguments = KINDS[kind]
    run("cc", "-c", "-fPIC", WITNESS / "witness.c", "-o", tmp_path / "witness.o")
    run(afl_tool(compiler), "-O0", WITNESS / "harness.c", tmp_path / "witness.o", *flags,
        "-o", tmp_path / "target", env={"AFL_DONT_OPTIMIZE": 1})
    # A short input follows a long one, and a sound one follows each kind of failure.
    sound = [SEED + b" that is long", b"a", b"b", b"c" * (2 << 20), b"d", b"e"]
    ensemble = Ensemble(tmp_path, tmp_path / "target", *arguments,
                        seeds=[sound[0], sound[1], CRASH, sound[2], HANG, b"", *sound[3:]])

    def new_edges_of(contents):
        before = len(ensemble.turns())
        ensemble.post(contents)
        return ensemble.until(
            lambda: [turn for turn in ensemble.turns()[before:] if turn["finds"]])[0]["new_edges"]

    with ensemble.running("--engines", ensemble.courier(), "--turn", 0.1, "-t", 500):
        ensemble.until_turns(1)
        assert ensemble.stored("corpus") == set(sound)
        assert ensemble.stored("crashes") == {CRASH}
        assert ensemble.stored("hangs") == {HANG}
        assert new_edges_of(KEY) > 0
        assert new_edges_of(KEY[:-1]) == 0
        assert new_edges_of(KEY[:7]) == 0
        assert new_edges_of(b"\xff") > 0
        assert new_edges_of(b"\xfe") == 0
    assert "has no program map" in ensemble.output()


def test_a_leak_is_held_to_the_memory_limit(tmp_path):
    ensemble = Ensemble(tmp_path, build(tmp_path, ["plain"]), seeds=[SEED, LEAK])
    with ensemble.running("--engines", ensemble.courier(), "--turn", 0.1, "-m", 50, "-t", 60000):
        ensemble.until_turns(1)
    assert ensemble.stored("corpus") == {SEED}
    assert ensemble.stored("hangs") == {LEAK}


def test_a_target_that_cannot_start_is_named(tmp_path):
    target = tmp_path / "target"
    target.write_text("#!/bin/sh\necho no __AFL_SHM_ID for me\nexit 3\n")
    target.chmod(0o755)
    result = Ensemble(tmp_path, target).run("--engines", "aflpp", check=False)
    assert result.returncode == 1
    assert f"cannot replay inputs on {target}: it exited with status 3" in result.stderr
    assert "for me" in (tmp_path / "my out/evaluator/0/output").read_text()


def test_a_target_that_has_started_before_gets_more_tries(tmp_path):
    program, obstacle = tmp_path / "program", tmp_path / "obstacle"
    run("cc", "-c", "-fPIC", WITNESS / "witness.c", "-o", tmp_path / "witness.o")
    run(afl_tool("afl-clang-lto"), WITNESS / "harness.c", tmp_path / "witness.o",
        TARGETS / "reader.c", "-o", program)
    target = tmp_path / "target"
    target.write_text(f"#!/bin/bash\n# __AFL_SHM_ID\nrm '{obstacle}' && exit 3\nexec '{program}'\n")
    target.chmod(0o755)
    ensemble = Ensemble(tmp_path, target, seeds=[SEED])
    with ensemble.running("--engines", ensemble.courier(), "--turn", 0.1, "-j", 1):
        ensemble.until_turns(1)
        obstacle.touch()
        kill_whatever_runs(program)
        ensemble.post(KEY)
        ensemble.until(lambda: KEY in ensemble.stored("corpus"))
    assert not obstacle.exists()


def test_a_lone_libfuzzer_binary_is_fuzzed_without_coverage(tmp_path):
    build(tmp_path, ["libfuzzer"])
    ensemble = Ensemble(tmp_path, tmp_path / "bin/libfuzzer/target")
    with ensemble.running("--turn", 0.2):
        ensemble.until(lambda: any(turn["finds"] for turn in ensemble.turns()))
    assert ensemble.manifest()["engines"] == ["libfuzzer"]
    assert "left out aflpp: " in ensemble.output() and "no edges are counted" in ensemble.output()


def test_afl_target_env_reaches_the_evaluator_and_every_engine(tmp_path):
    source = tmp_path / "needy.c"
    source.write_text("""
        #include <stdlib.h>
        #include <string.h>
        static int is(char* name, char* value) {
          return getenv(name) && !strcmp(getenv(name), value);
        }
        int LLVMFuzzerTestOneInput(const char* data, size_t size) {
          if (!is("A", "x=1") || !is("B", "two words") || !is("C", "")) abort();
          return 0;
        }
    """)
    (tmp_path / "libfuzzer").mkdir()
    run(afl_tool("afl-clang-lto"), "-fsanitize=fuzzer", source, "-o", tmp_path / "target")
    run("clang", "-fsanitize=fuzzer", source, "-o", tmp_path / "libfuzzer/target")
    ensemble = Ensemble(tmp_path, tmp_path / "target")
    options = ("--engines", "aflpp,libfuzzer", "--turn", 0.2, "--scheduler", "equal")
    for malformed in ("A", "A= B=1", "1A=1", "A-B=1", "A='open"):
        ensemble.env["AFL_TARGET_ENV"] = malformed
        assert "cannot read AFL_TARGET_ENV" in ensemble.run(*options, check=False).stderr
    assert not ensemble.out.exists()

    ensemble.env["AFL_TARGET_ENV"] = "A=x=1  B='two words' C=\"\""
    with ensemble.running(*options):
        ensemble.until(lambda: len({turn["engine"] for turn in ensemble.turns()
                                    if turn["executions"]}) == 2)
    assert SEED in ensemble.stored("corpus") and not ensemble.stored("crashes")
