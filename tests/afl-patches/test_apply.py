"""afl-patches/apply, with real Coccinelle, on a mock tree and on AFL++'s own source."""

import json
import os
import shutil
from pathlib import Path

import pytest

from harness.programs import SOURCE, run

APPLY = SOURCE / "afl-patches/apply"
REAL_SOURCE = os.environ.get("ADARARE_TEST_AFL_SOURCE")


@pytest.fixture
def tree(tmp_path):
    awkward = tmp_path / "my 'AFL' $tree é"
    return shutil.copytree(Path(__file__).with_name("mock_tree"), awkward)


def snapshot(tree):
    return {str(path.relative_to(tree)): (path.stat().st_mode, path.is_file() and path.read_bytes())
            for path in tree.rglob("*")}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def refusal(tree, *options, **settings):
    """The message of a run that must fail and leave the tree as it was."""
    before = snapshot(tree)
    result = run(APPLY, *options, tree, check=False, **settings)
    assert result.returncode == 1 and "Traceback" not in result.stderr, result.stderr
    assert snapshot(tree) == before
    return result.stderr


def check_round_trip(tree):
    (tree / "src/afl-fuzz.c").chmod(0o640)
    pristine = snapshot(tree)
    assert "is not patched" in run(APPLY, "--check", tree).stdout
    assert snapshot(tree) == pristine

    assert "Patched" in run(APPLY, tree, env={"TMPDIR": tree.parent}).stdout
    patched = snapshot(tree)
    assert "adarare_pick_operator(" in (tree / "src/afl-fuzz-one.c").read_text()
    assert {"include/adarare_hooks.h", "src/afl-fuzz-adarare.c"} <= patched.keys()
    for again in ([], ["--check"]):
        assert "already patched" in run(APPLY, *again, tree).stdout
        assert snapshot(tree) == patched

    for outcome in ("Restored", "is not patched"):
        assert outcome in run(APPLY, "--revert", tree).stdout
        assert snapshot(tree) == pristine


def test_patches_once_and_reverts_byte_for_byte(tree):
    check_round_trip(tree)


@pytest.mark.skipif(not REAL_SOURCE,
                    reason="ADARARE_TEST_AFL_SOURCE does not name a pristine AFL++ source tree")
def test_patches_and_reverts_real_source(tmp_path):
    for folder in ("src", "include"):
        shutil.copytree(Path(REAL_SOURCE, folder), tmp_path / "AFL tree" / folder)
    check_round_trip(tmp_path / "AFL tree")


def test_source_saved_on_windows(tree):
    for path in tree.rglob("*.[ch]"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    check_round_trip(tree)


def test_a_rule_that_misses_repeats_or_strays_changes_nothing(tree):
    edit(tree / "src/afl-fuzz-one.c", "mutation_array[die]", "die")
    edit(tree / "src/afl-fuzz-stats.c", "fflush(0);", "fflush(0); fflush(0);")
    edit(tree / "src/afl-fuzz.c", "int main(", "int elsewhere(")
    for options in ([], ["--check"]):
        message = refusal(tree, *options)
        assert "one.c: expected 1 of adarare_pick_operator in fuzz_one_original, found 0" in message
        assert "expected 1 of adarare_show_status in show_stats_normal, found 2" in message
        assert "expected 0 of adarare_start in elsewhere, found 1" in message


def test_later_edits_are_never_lost(tree):
    pristine = snapshot(tree)
    run(APPLY, tree)
    edit(tree / "src/afl-fuzz.c", "work(", "my_work(")
    edit(tree / "src/afl-fuzz-adarare.c", "energy = 1", "energy = 2")
    assert "already patched" in run(APPLY, tree).stdout
    message = refusal(tree, "--revert")
    assert "src/afl-fuzz.c" in message and "src/afl-fuzz-adarare.c" in message

    edit(tree / "src/afl-fuzz.c", "adarare_stop(", "forget(")
    assert "edited after patching" in refusal(tree)

    # The cure that the message gives.
    shutil.copyfile(tree / ".adarare-patch/originals/src/afl-fuzz.c", tree / "src/afl-fuzz.c")
    (tree / "src/afl-fuzz-adarare.c").unlink()
    run(APPLY, "--revert", tree)
    assert snapshot(tree) == pristine


def test_finishes_a_run_that_was_cut_short(tree):
    original = (tree / "src/afl-fuzz-run.c").read_bytes()
    run(APPLY, tree)
    patched = snapshot(tree)
    (tree / "src/afl-fuzz-run.c").write_bytes(original)
    (tree / "include/adarare_afl.h").unlink()
    assert "incomplete" in run(APPLY, "--check", tree).stdout
    run(APPLY, tree)
    assert snapshot(tree) == patched


def test_a_write_that_fails_undoes_the_earlier_ones(tree):
    (tree / "src/.afl-fuzz-adarare.c.new").mkdir()
    assert "Is a directory" in refusal(tree)


def test_replaces_the_patches_of_another_release(tree, tmp_path):
    pristine = snapshot(tree)
    other = shutil.copytree(APPLY.parent, tmp_path / "other release")
    (other / "glue/afl-fuzz-adarare-retired.c").write_text("int retired;\n")
    run(other / "apply", tree)
    assert (tree / "src/afl-fuzz-adarare-retired.c").exists()
    assert "Patched" in run(APPLY, tree).stdout
    assert not (tree / "src/afl-fuzz-adarare-retired.c").exists()
    run(APPLY, "--revert", tree)
    assert snapshot(tree) == pristine


def test_a_record_that_cannot_be_trusted_is_not_used(tree):
    run(APPLY, tree)
    record = tree / ".adarare-patch"
    edit(record / "originals/src/afl-fuzz.c", "work(", "play(")
    assert "damaged" in refusal(tree, "--revert")
    (record / "manifest.json").write_text("{")
    assert "damaged" in refusal(tree, "--revert")
    (record / "manifest.json").write_text(json.dumps({"format": 2}))
    assert "newer AdaRare" in refusal(tree)
    shutil.rmtree(record)
    assert "no record" in refusal(tree)
    assert "originals" in refusal(tree, "--revert")


def test_errors_name_the_cause(tree, tmp_path):
    assert "apt install coccinelle" in refusal(tree, env={"PATH": tmp_path})
    assert "not an AFL++ source tree" in refusal(tree / "src")
    assert "No such file" in refusal(tree / "absent")
    (tree / "src/afl-fuzz-one.c").unlink()
    assert "afl-fuzz-one.c: No such file" in refusal(tree)
    edit(tree / "include/config.h", "4.35c", "4.04c")
    assert "4.04c, and the patches support 4.35c and 4.40c" in refusal(tree)
