"""The wrapper and the linker shim, around the real afl-clang-lto."""

import os
import shutil
from pathlib import Path

from harness.programs import BUILD, WRAPPER, WRAPPER_CXX, afl_tool, run

HELLO = Path(__file__).parent / "targets/hello.c"


def builds_hello(folder, compiler=WRAPPER, *flags, **env):
    """Returns what the compiler printed."""
    result = run(compiler, HELLO, *flags, "-o", folder / "hello", env=env)
    assert run(folder / "hello").stdout == "hello\n"
    assert ".adarare.tokens" in run("readelf", "-SW", folder / "hello").stdout
    return result.stdout + result.stderr


def refusal(folder, compiler=WRAPPER, *flags, **env):
    result = run(compiler, HELLO, *flags, "-o", folder / "hello", env=env, check=False)
    assert result.returncode == 1
    assert not (folder / "hello").exists()
    return result.stderr


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def copy_installation(destination):
    (destination / "bin").mkdir(parents=True)
    for program in (WRAPPER, WRAPPER_CXX):
        shutil.copy(program, destination / "bin", follow_symlinks=False)
    for folder in ("lib/adarare", "libexec/adarare"):
        shutil.copytree(BUILD / folder, destination / folder, symlinks=True)
    return destination


def test_a_build_prints_nothing_and_is_instrumented(tmp_path):
    assert builds_hello(tmp_path) == ""
    run(afl_tool("afl-showmap"), "-o", tmp_path / "map", "--", tmp_path / "hello")
    assert (tmp_path / "map").read_text()


def test_questions_get_the_answers_of_afl_clang_lto():
    for question in (["--version"], ["-dumpversion"], ["-E", HELLO], ["-M", HELLO],
                     [HELLO, "-Wl,--version"]):
        assert run(WRAPPER, *question).stdout == run(afl_tool("afl-clang-lto"), *question).stdout


def test_the_cxx_name_links_the_cxx_library(tmp_path):
    source = tmp_path / "throw.cpp"
    source.write_text("int main() { try { throw 7; } catch (int n) { return n; } }")
    run(WRAPPER_CXX, "-c", source, "-o", tmp_path / "throw.o")
    run(WRAPPER_CXX, tmp_path / "throw.o", "-o", tmp_path / "throw")
    assert run(tmp_path / "throw", check=False).returncode == 7


def test_errors_of_the_compiler_and_the_linker_come_through(tmp_path):
    assert "no-such.h" in refusal(tmp_path, WRAPPER, "-include", "no-such.h")
    assert "no-such-library" in refusal(tmp_path, WRAPPER, "-lno-such-library")


def test_a_bad_setting_stops_even_a_compile_step(tmp_path):
    for name, value, allowed in [
        ("POLICY", "best", "predictive, random, top, bottom, uniform, off"),
        ("BUDGET", "0.5x", "262144, 256K"),
        ("BUDGET", "-1", "262144, 256K"),
        ("FILL", "2", "0"),
        ("ANALYSIS", "steensgaard", "flow, andersen"),
        ("PROMOTE", "-1", "64"),
        ("SEED", "x", "0"),
    ]:
        message = refusal(tmp_path, WRAPPER, "-c", **{f"ADARARE_CS_{name}": value})
        assert f"ADARARE_CS_{name}" in message and allowed in message


def test_a_misspelt_setting_is_pointed_out(tmp_path):
    assert "Did you mean ADARARE_CS_POLICY?" in builds_hello(tmp_path, ADARARE_CS_POLCY="off")


def test_the_controllers_variables_are_hidden_from_afl(tmp_path):
    # The unknown name shows that afl-cc did look.
    printed = builds_hello(tmp_path, AFL_DEBUG=1, AFL_BANDIT_WINDOW_MS=1, AFL_ADARARE_A2_HAVOC=2,
                           AFL_UNHEARD_OF=1, AFL_IGNORE_UNKNOWN_ENVS=None)
    assert "AFL_UNHEARD_OF" in printed
    assert "AFL_BANDIT" not in printed and "AFL_ADARARE" not in printed


def test_a_moved_tree_works_from_the_front_of_path(tmp_path):
    moved = copy_installation(tmp_path / "a b,c")
    path = f"{moved}/libexec/adarare:{BUILD}/libexec/adarare:{os.environ['PATH']}"
    builds_hello(tmp_path, "afl-clang-lto", PATH=path)
    assert f"{moved}/lib/adarare/ld.lld" in run(
        "afl-clang-lto++", "-###", HELLO, env={"PATH": path}).stderr


def test_a_missing_afl_is_explained(tmp_path):
    message = refusal(tmp_path, PATH=BUILD / "libexec/adarare", AFL_PATH=tmp_path)
    assert "afl-clang-lto is neither in AFL_PATH nor on PATH" in message


def test_an_afl_with_only_its_lto_pass_is_accepted(tmp_path):
    real = afl_tool("afl-clang-lto")
    script(tmp_path / "afl-clang-lto",
           f'[ "$1" = -h ] || exec "{real}" "$@"\n"{real}" -h 2>&1 | grep -v "LLVM version"')
    assert builds_hello(tmp_path, AFL_PATH=tmp_path) == ""
    archiver = run(BUILD / "bin/adarare-llvm-ar", "--version", env={"AFL_PATH": tmp_path}).stdout
    assert run(real, "-dumpversion").stdout.strip() in archiver


def test_a_script_that_leads_back_to_the_wrapper_is_not_a_loop(tmp_path):
    script(tmp_path / "afl-clang-lto", f'exec "{WRAPPER}" "$@"')
    assert "leads back to this wrapper" in refusal(tmp_path, AFL_PATH=tmp_path)


def test_a_plugin_that_is_missing_or_does_not_load_fails_the_link(tmp_path):
    moved = copy_installation(tmp_path / "tree")
    plugins = list(moved.glob("lib/adarare/passes-llvm*.so"))
    for plugin in plugins:
        plugin.write_text("not a library")
    assert "passes-llvm" in refusal(tmp_path, moved / "bin/adarare-clang-lto")

    for plugin in plugins:
        plugin.unlink()
    llvm = run(WRAPPER, "-dumpversion").stdout.split(".")[0]
    assert f"Install llvm-{llvm}-dev" in refusal(tmp_path, moved / "bin/adarare-clang-lto")


def test_a_link_that_succeeds_without_the_plugin_fails(tmp_path):
    lld = run(WRAPPER, "-print-prog-name=ld.lld").stdout.strip()
    linker = script(tmp_path / "forgetful", f"""
        for word; do shift; case $word in *passes-llvm*) ;; *) set -- "$@" "$word" ;; esac; done
        exec "{lld}" "$@"
    """)
    assert "did not run the plugin" in refusal(tmp_path, AFL_REAL_LD=linker)


def test_the_users_own_linker_is_used(tmp_path):
    lld = run(WRAPPER, "-print-prog-name=ld.lld").stdout.strip()
    linker = script(tmp_path / "my linker", f'echo mine; exec "{lld}" "$@"')
    assert builds_hello(tmp_path, AFL_REAL_LD=linker) == "mine\n"
