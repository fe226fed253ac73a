"""What git, build systems and caches keep must not tie one build to another."""

import shutil

import pytest

from harness.programs import run
from harness.projects import STANDALONE, build, make_project


def git(folder, *words):
    return run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", *words,
               cwd=folder).stdout


def test_git_in_the_copy_cannot_move_the_users_branches(tmp_path):
    main = make_project(tmp_path / "main", """
        for folder in . absolute relative linked inner; do
            (cd $folder && git reset --hard HEAD~1 && echo $folder >> $OUT/reset) || true
        done
    """ + STANDALONE)
    git(main, "init")
    git(main, "add", ".")
    for number in range(7):
        git(main, "commit", "--allow-empty", "-m", number)
    tree = tmp_path / "tree"
    git(main, "worktree", "add", tree)
    git(tree, "clone", "--separate-git-dir", tree / "store", main, "inner")
    (tree / "inner/.git").write_text("gitdir: ../store\n")  # as in a submodule
    for name in ("absolute", "relative", "linked"):
        (tree / name).mkdir()
    (tree / "absolute/.git").write_text(f"gitdir: {tree}/store\n")
    (tree / "relative/.git").write_text("gitdir: ../away/.git\n")
    (tree / "away").symlink_to(main)
    (tree / "linked/.git").symlink_to(main / ".git")
    head = git(main, "rev-parse", "HEAD")

    build(tree, "--families", "plain", env={"GIT_DIR": main / ".git"})

    for folder in (main, tree, tree / "inner"):
        assert git(folder, "rev-parse", "HEAD") == head
    assert (tree / "bin/plain/reset").read_text() == "inner\n"


def test_a_configured_meson_folder_is_configured_again(tmp_path):
    project = make_project(tmp_path / "project", """
        [ -d made ] || meson setup made
        ninja -C made
        cp made/standalone $OUT/
    """)
    (project / "meson.build").write_text(
        "project('p', 'c')\nexecutable('standalone', 'standalone.c')\n")
    run("meson", "setup", "made", cwd=project, env={"CC": "cc"})
    build(project, "--families", "plain")
    assert b"__AFL_SHM_ID" in (project / "bin/plain/standalone").read_bytes()


@pytest.mark.skipif(not shutil.which("ccache"), reason="ccache is not on PATH")
def test_ccache_does_not_hand_one_family_the_objects_of_another(tmp_path):
    project = make_project(tmp_path / "project", """
        ccache $CC -O2 -c magic.c
        cp magic.o $OUT/
    """ + STANDALONE)
    build(project, "--families", "plain,cmplog", env={"CCACHE_DIR": tmp_path / "cache"})
    assert b"__cmplog_ins_hook" in (project / "bin/cmplog/magic.o").read_bytes()


def test_the_output_folder_is_not_among_the_sources(tmp_path):
    project = make_project(tmp_path / "project", "mkdir bin || exit\n" + STANDALONE)
    for _ in range(2):
        build(project, "--families", "plain")
    assert (project / "bin/plain/standalone").exists()
