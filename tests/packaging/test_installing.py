"""The main job runs outside the checkout: installed and moved, from the package, from a clone."""

import json
import os
import re

import pytest

from harness.campaigns import TARGETS
from harness.programs import ADARARE, BUILD, SOURCE, run


def assert_main_job_runs(prefix, folder):
    """Builds with the wrapper, fuzzes under the controller, and reads the results."""
    (folder / "seeds").mkdir(parents=True)
    (folder / "seeds/one").write_text("x" * 16)
    env = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "AFL_NO_AFFINITY": 1,
           "AFL_BANDIT_WINDOW_MS": 100}

    def shell(line):
        return run("sh", "-c", line, env=env, cwd=folder).stdout

    shell(f"adarare-clang-lto -fsanitize=fuzzer '{TARGETS}/keyword.c' -o target")
    # With -s and -E the clock counts executions, so windows end however fast the machine is.
    said = shell("adarare fuzz -i seeds -o out -s 1 -E 20000 -- ./target")
    assert str(BUILD) not in said
    assert "every decision recomputes" in shell("adarare audit out")
    [bug] = json.loads(shell("adarare triage --json out -- ./target"))["bugs"]
    assert bug["function"] == "LLVMFuzzerTestOneInput"
    assert json.loads(shell("adarare doctor --json"))["plugin"].startswith(str(prefix))
    shell("adarare report out -o report.html")
    assert "LLVMFuzzerTestOneInput" in (folder / "report.html").read_text()


def subcommands():
    return re.findall(r"^  ([a-z]+) ", run(ADARARE, "--help").stdout, re.MULTILINE)


def test_an_installation_honours_prefix_and_destdir_and_can_be_moved(tmp_path):
    # The tree is built already, and other tests are using it.
    run("make", "-C", SOURCE, "--assume-old=all", "install", f"BUILD={BUILD}", "PREFIX=/opt/ada",
        f"DESTDIR={tmp_path}/stage")
    moved = (tmp_path / "stage/opt/ada").rename(tmp_path / "moved here")
    assert all(moved in link.resolve().parents for link in moved.rglob("*") if link.is_symlink())
    assert "--revert" in run(moved / "share/adarare/afl-patches/apply", "--help").stdout
    assert_main_job_runs(moved, tmp_path / "job")


def test_the_package_is_complete(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    [package] = tmp_path.glob("adarare_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    for name in ("afl++", "lld-", "llvm-", "libelf", "libfmt", "libstdc++"):
        assert name in depends
    assert "Inst adarare" in run("apt-get", "--simulate", "--reinstall", "install", package).stdout

    run("dpkg-deb", "--extract", package, tmp_path / "root")
    prefix = tmp_path / "root/usr"
    assert (prefix / "share/bash-completion/completions/adarare").exists()
    for name in ("adarare", "adarare-clang-lto", *(f"adarare-{word}" for word in subcommands())):
        page = run("man", "--warnings", "--local-file", prefix / f"share/man/man1/{name}.1.gz",
                   env={"MANWIDTH": 130})
        assert f"{name}" in page.stdout.split("SYNOPSIS")[0]
        assert page.stderr == ""
        assert name != "adarare-fuzz" or "AFL_BANDIT_WINDOW_MS" in page.stdout
    assert_main_job_runs(prefix, tmp_path / "job")


@pytest.mark.skipif("ADARARE_TEST_CLONE" not in os.environ,
                    reason="it builds everything again: set ADARARE_TEST_CLONE=1")
def test_a_clone_builds_and_installs(tmp_path):
    run("git", "clone", SOURCE.as_uri(), tmp_path / "clone")
    run("make", "-C", tmp_path / "clone", "install", f"PREFIX={tmp_path}/prefix", timeout=1800)
    run("rm", "-rf", tmp_path / "clone")
    assert_main_job_runs(tmp_path / "prefix", tmp_path / "job")


def test_bash_completes_subcommands_options_and_profiles():
    def complete(*words):
        script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    _adarare "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
        return run("bash", "-c", script, "-", SOURCE / "packaging/completion.bash", ADARARE,
                   *words).stdout.split()

    assert complete("") == subcommands()
    assert complete("triage", "--j") == ["--jobs", "--json", "--junit"]
    assert {"-i", "-x", "-M", "--sarif", "--diff", "--help-all"} <= set(complete("fuzz", "-"))
    assert complete("fuzz", "--profile", "no-r") == ["no-rarity-context", "no-rarity-reward"]
    assert complete("triage", "out", "--", "./target", "--j") == []


def test_every_subcommand_has_an_example():
    for word in subcommands():
        assert f"adarare {word}" in run(ADARARE, word, "--help").stdout.split("Example")[1]


def test_help_spells_each_option_as_it_is_typed():
    for word in subcommands():
        assert not re.findall(r"--[a-z-]+\{.*", run(ADARARE, word, "--help").stdout)
