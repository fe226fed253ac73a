"""What `adarare fuzz` hands to afl-fuzz, as seen by a stand-in that reports how it was started."""

import json
import os
import shutil
import subprocess

import pytest

from harness.programs import ADARARE, BUILD, LIBRARY, environment, run

STAND_IN = """#!/usr/bin/python3 -IS
import json, os, sys
if sys.argv[1] == "--version":
    sys.exit("afl-fuzz++" + os.environ["STAND_IN_VERSION"])
print(json.dumps(dict(program=sys.argv[0], words=sys.argv[1:], env=dict(os.environ),
                      pid=os.getpid())))
sys.exit(int(os.environ.get("STAND_IN_STATUS", 0)))
"""


def write_stand_in(folder):
    folder.mkdir(exist_ok=True)
    (folder / "afl-fuzz").write_text(STAND_IN)
    (folder / "afl-fuzz").chmod(0o755)
    return folder


@pytest.fixture
def launch(tmp_path):
    write_stand_in(tmp_path)

    def run_launcher(*words, check=True, **env):
        return run(ADARARE, "fuzz", *words, env={"AFL_PATH": tmp_path, **env}, check=check,
                   cwd=tmp_path)

    return run_launcher


def seen(result):
    return json.loads(result.stdout)


def test_help_version_and_bad_usage():
    assert run(ADARARE, "--version").stdout.startswith("adarare 0.")
    assert "fuzz" in run(ADARARE, "--help").stdout
    help_text = run(ADARARE, "fuzz", "--help").stdout
    for expected in ("-V SECONDS", "--profile", "--fail-on-new-bug", "adarare fuzz -i seeds"):
        assert expected in help_text
    assert "AFL_BANDIT_WINDOW_MS" not in help_text
    assert "AFL_BANDIT_WINDOW_MS [5000]" in run(ADARARE, "fuzz", "--help-all").stdout
    for words, cause in [((), "[OPTIONS]"), (("fuz",), "'fuz'"), (("fuzz",), "TARGET"),
                         (("fuzz", "--profle", "x"), "--profle"),
                         (("fuzz", "-i", "in", "--profile"), "--profile")]:
        result = run(ADARARE, *words, check=False)
        assert result.returncode == 2 and cause in result.stderr


def test_arguments_arrive_untouched_and_settings_hidden(launch):
    words = ["-i", "-", "-o", "a b,é", "-DV5", "--", "./t", "--profile", "x", "", "--help", "@@"]
    started = seen(launch("--profile", "shadow", *words, ADARARE_PROFILE="adarare",
                          AFL_BANDIT_WINDOW_MS=70, AFL_CUSTOM_MUTATOR_LIBRARY="mine.so"))
    assert started["words"] == words
    assert started["env"]["ADARARE_PROFILE"] == "shadow"
    assert started["env"]["AFL_CUSTOM_MUTATOR_LIBRARY"] == f"{LIBRARY};mine.so"
    assert "AFL_BANDIT_WINDOW_MS" not in started["env"]


def test_afl_fuzz_takes_over_the_process(tmp_path):
    env = environment(AFL_PATH=write_stand_in(tmp_path), STAND_IN_STATUS=42)
    with subprocess.Popen([ADARARE, "fuzz", "-n"], env=env, stdout=subprocess.PIPE) as process:
        assert json.load(process.stdout)["pid"] == process.pid
    assert process.returncode == 42


def test_afl_path_comes_before_path(launch, tmp_path):
    on_path = write_stand_in(tmp_path / "bin")
    assert seen(launch("-n", PATH=on_path))["program"] == f"{tmp_path}/afl-fuzz"
    assert seen(launch("-n", PATH=on_path, AFL_PATH="none"))["program"] == f"{on_path}/afl-fuzz"
    assert "Install AFL++" in launch("-n", PATH="none", AFL_PATH=None, check=False).stderr


def test_what_cannot_work_stops_before_afl_fuzz(launch, tmp_path):
    (tmp_path / "tab.dict").write_text('"fine"\n"a\tb"\n')
    for words, env, cause in [
        (["-n"], dict(AFL_BANDIT_WINDOW_MS=1), "AFL_BANDIT_WINDOW_MS"),
        (["-n", "--profile", "absent"], {}, "shadow"),
        (["-L", "0"], {}, "Use -L -1"),
        (["-DL5"], {}, "MOpt"),
        (["-x", "absent.dict"], {}, "absent.dict"),
        (["-x", "tab.dict"], dict(STAND_IN_VERSION="4.08c"), "tab.dict:2: afl-fuzz 4.08 loops"),
    ]:
        result = launch(*words, check=False, **env)
        assert (result.returncode, result.stdout) == (1, "") and cause in result.stderr
    words = ["-L", "-1", "-x", "tab.dict"]
    assert seen(launch(*words, STAND_IN_VERSION="4.09c"))["words"] == words
    for words in (["-L", "-n"], ["-L0"]):
        assert seen(launch(*words, STAND_IN_VERSION="5.02c"))["words"] == words


def test_a_missing_library_is_named(tmp_path):
    shutil.copytree(BUILD / "share", tmp_path / "share")
    program = shutil.copy(ADARARE, write_stand_in(tmp_path / "bin"))
    result = run(program, "fuzz", "-n", check=False)
    assert result.returncode == 1 and "lib/adarare/libadarare.so" in result.stderr


@pytest.mark.skipif(os.cpu_count() == 1, reason="afl-fuzz does not bind on a single core")
def test_an_assumption_is_announced_and_never_overrides_the_user(tmp_path):
    command = ["taskset", "-c", min(os.sched_getaffinity(0)), ADARARE, "fuzz", "-n"]
    env = {"AFL_PATH": write_stand_in(tmp_path)}
    result = run(*command, env=env)
    assert seen(result)["env"]["AFL_NO_AFFINITY"] == "1"
    assert result.stderr.count("adarare: assuming AFL_NO_AFFINITY=1: ") == 1
    assert "AFL_NO_AFFINITY" not in seen(run(*command, "-b0", env=env))["env"]
    result = run(*command, env={**env, "AFL_NO_AFFINITY": "yes"})
    assert seen(result)["env"]["AFL_NO_AFFINITY"] == "yes" and "AFFINITY" not in result.stderr
