"""`adarare fuzz` on the real afl-fuzz."""

import csv
import json
import shutil

import pytest

from harness.programs import ADARARE, BUILD, SOURCE, afl_tool, run

TARGETS = SOURCE / "tests/cli/targets"


@pytest.fixture
def fuzz(tmp_path):
    run(afl_tool("afl-clang-fast"), TARGETS / "first_byte.c", "-o", tmp_path / "target")
    (tmp_path / "in").mkdir()
    (tmp_path / "in/seed").write_text("seed")

    def run_fuzzer(*words, program=ADARARE, env=None, **options):
        result = run(program, "fuzz", "-i", "in", "-o", "out", *words, "--", "./target",
                     env={"AFL_NO_AFFINITY": 1, **(env or {})}, cwd=tmp_path, timeout=60, **options)
        return result.stdout + result.stderr

    return run_fuzzer


def logged_windows(tmp_path):
    with open(tmp_path / "out/default/.adarare_bandit.csv") as log:
        return list(csv.DictReader(log))


def test_settings_reach_the_controller_without_a_warning_from_afl(fuzz, tmp_path):
    printed = fuzz("-V2", "--profile", "shadow",
                   env=dict(AFL_BANDIT_WINDOW_MS=100, AFL_ADARARE_ALHPA=1))
    assert "Mistyped AFL environment variable" not in printed
    assert printed.count("AFL_ADARARE_ALHPA") == 1
    windows = logged_windows(tmp_path)
    assert len(windows) >= 3 and {window["mode"] for window in windows} == {"shadow"}
    assert json.loads((tmp_path / "out/default/.adarare_config.json").read_text())["format"]


def test_a_moved_installation_runs_beside_the_users_mutator(fuzz, tmp_path):
    root = tmp_path / "a b,c:d;e"
    for part in ("bin/adarare", "lib/adarare/libadarare.so", "share/adarare/profiles/default.env"):
        (root / part).parent.mkdir(parents=True)
        shutil.copy(BUILD / part, root / part)
    run("cc", "-shared", "-fPIC", TARGETS / "own_mutator.c", "-o", tmp_path / "own.so")
    printed = fuzz("-V2", program=root / "bin/adarare",
                   env=dict(AFL_BANDIT_WINDOW_MS=100, AFL_CUSTOM_MUTATOR_LIBRARY=";./own.so;"))
    assert "own mutator used" in printed
    assert logged_windows(tmp_path)


def test_afl_fuzz_gets_every_token_however_the_dictionary_was_saved(fuzz, tmp_path):
    text = '"first"\nsecond@1="second"\nthird@2="third"\n'
    for saved in (text.encode("utf-8-sig"), text.encode("utf-16"),
                  text.replace("\n", "\r").encode(), text.replace("\n", "\r\n").encode()):
        (tmp_path / "words.dict").write_bytes(saved)
        assert "Loaded 2 extra tokens" in fuzz("-E1", "-x", "words.dict@1"), saved
    assert "Loaded 2 extra tokens" in fuzz("-E1", "-x/dev/stdin@1", input=text)
