"""`adarare doctor` on this machine, and on installations that the test breaks."""

import json
import shutil

from harness.hosts import afl_is_patched
from harness.programs import ADARARE, BUILD, afl_tool, run


def problems(program=ADARARE, **env):
    result = run(program, "doctor", "--json", env=env, check=False)
    checks = json.loads(result.stdout)["checks"]
    found = {check["subject"]: check["text"] for check in checks if check["level"] == "problem"}
    assert result.returncode == (1 if found else 0)
    return found


def test_it_names_what_it_found():
    found = json.loads(run(ADARARE, "doctor", "--json").stdout)
    llvm = run(afl_tool("afl-clang-lto"), "-dumpversion", env={"AFL_QUIET": 1}).stdout.split(".")[0]
    usage = run(afl_tool("afl-clang-lto"), "-h", check=False)
    assert found["afl_version"] in usage.stdout + usage.stderr
    assert (found["ok"], found["patched"], found["llvm"]) == (True, afl_is_patched(), int(llvm))
    assert found["plugin"].endswith(f"llvm{llvm}.so")
    assert f"on LLVM {llvm}" in run(ADARARE, "doctor").stdout


def test_missing_programs_and_bad_settings_are_problems(tmp_path):
    found = problems(PATH=tmp_path, AFL_PATH=None, AFL_ADARARE_ALPHA="x")
    assert set(found) == {"afl-fuzz", "compiler", "symbolizer", "settings"}
    assert "AFL_PATH" in found["afl-fuzz"]


def test_a_missing_temporary_folder_gets_its_cure(tmp_path):
    assert "Set TMPDIR" in problems(TMPDIR=tmp_path / "absent")["trial"]


def test_a_missing_or_broken_plugin_gets_its_cure(tmp_path):
    for folder in ("bin", "lib", "share"):
        shutil.copytree(BUILD / folder, tmp_path / folder, symlinks=True)
    plugins = list(tmp_path.glob("lib/adarare/passes-*.so"))
    for plugin in plugins:
        plugin.write_text("not a library")
    assert set(problems(tmp_path / "bin/adarare")) == {"trial"}
    for plugin in plugins:
        plugin.unlink()
    assert "Install llvm-" in problems(tmp_path / "bin/adarare")["plugin"]
