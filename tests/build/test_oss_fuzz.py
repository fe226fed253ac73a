"""What scripts take for granted in OSS-Fuzz's containers."""

import os

import pytest

from harness.programs import ADARARE, run
from harness.projects import STANDALONE, build, make_project


def test_its_variables_its_cxx_library_and_its_leniency(tmp_path):
    project = make_project(tmp_path / "project", """
        echo "[$SANITIZER_FLAGS][$COVERAGE_FLAGS][$CXXFLAGS_EXTRA][$FUZZER_LDFLAGS]" > $OUT/flags
        echo 'old() { char* p = 1; return undeclared(p); }' > old.c
        $CC $CFLAGS -Werror -c old.c
        $CC $CFLAGS -c magic.c
        $CXX $CXXFLAGS -stdlib=libc++ -c magic_fuzzer.cpp
        $CC $CFLAGS magic.o magic_fuzzer.o $LIB_FUZZING_ENGINE -lc++ -lc++abi -o $OUT/magic
    """)
    build(project, "--families", "context,libfuzzer")
    assert (project / "bin/flags").read_text() == "[][][][]\n"
    assert (project / "bin/libfuzzer/flags").read_text() == "[][-fsanitize=fuzzer-no-link][][]\n"
    assert run(project / "bin/magic", project / "magic.c").returncode == 0


def test_a_harness_with_its_own_main_links_in_each_kind_of_family(tmp_path):
    project = make_project(tmp_path / "project",
                           "$CC $CFLAGS $LIB_FUZZING_ENGINE own_main.c -o $OUT/own\n")
    build(project, "--families", "context,laf,msan,libfuzzer,coverage")
    (tmp_path / "input").write_text("hello")
    for family in (".", "laf", "msan", "libfuzzer", "coverage"):
        printed = run(project / "bin" / family / "own", tmp_path / "input", cwd=tmp_path).stdout
        assert printed.startswith("own main") and "the harness ran" in printed, family


def test_the_wrappers_warnings_about_a_target_are_shown(tmp_path):
    project = make_project(tmp_path / "project", STANDALONE + "$CC standalone.c -o helper\n")
    (tmp_path / "list").write_text("fun: absent\n")
    result = build(project, "--families", "context", env={"AFL_LLVM_ALLOWLIST": tmp_path / "list"})
    [warning] = result.stderr.splitlines()
    assert warning.startswith("adarare: warning: standalone has no coverage")


def test_a_script_that_would_install_into_the_system_gets_a_warning_first(tmp_path):
    """No script here gets as far as its commands."""
    project = make_project(tmp_path / "project", "")
    for lines, is_risky in {
        "./configure\nmake -j2 install": True,
        "cmake --build . --target install": True,
        "./configure --prefix=/usr/local && make install": True,
        "./configure --prefix=$WORK\nmake install\ncd b && ./configure\nmake install": True,
        './configure \\\n --prefix="$WORK"\nmake install': False,
        "cmake -DCMAKE_INSTALL_PREFIX=$WORK .\nninja install": False,
        "make DESTDIR=$WORK install": False,
        "# make install\nmake && install t $OUT": False,
    }.items():
        (project / "build.sh").write_text(f"exit 1\n{lines}\n")
        first = build(project, check=False).stderr.splitlines()[0]
        assert ("/usr/local" in first) == (is_risky and os.access("/usr/local", os.W_OK)), lines


def test_what_a_script_installed_is_named(tmp_path):
    """The script sees an empty private mount in place of the machine's folder."""
    if run("unshare", "-rm", "true", check=False).returncode != 0:
        pytest.skip("a private mount is not allowed here")
    project = make_project(tmp_path / "project", STANDALONE + """
        [ -e /usr/local/lib/private ] && touch /usr/local/lib/libmagic.a
    """)
    result = run("unshare", "-rm", "sh", "-c",
                 'mount -t tmpfs tmpfs /usr/local/lib && touch /usr/local/lib/private && "$@"',
                 "sh", ADARARE, "build", "--families", "context", "--", "./build.sh",
                 cwd=project, env={"SRC": None})
    assert "seems to have installed /usr/local/lib/libmagic.a." in result.stderr
