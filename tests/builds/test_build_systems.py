"""Each build system, used as docs/building-targets.md says."""

import os

from builds.records import ARCHIVER, Project, assert_fuzzable
from harness.programs import BUILD, WRAPPER

LIBEXEC_FIRST = f"{BUILD}/libexec/adarare:{os.environ['PATH']}"


def needs_library(project, program):
    return "libloaders.so" in project.run("readelf", "-d", program).stdout


def test_make_in_parallel_and_again_after_a_header_changes(tmp_path):
    project = Project(tmp_path)
    make = ("make", "-f", "plain.mk", "-j4", f"CC={WRAPPER}")
    assert project.run(*make).stderr == ""
    assert_fuzzable(project / "records")

    assert "parse.c" not in project.run(*make).stdout
    assert "parse.c" in project.run(*make, "--assume-new=records.h").stdout
    assert_fuzzable(project / "records")


def test_a_build_that_names_afl_clang_lto_gets_the_wrapper_from_path(tmp_path):
    project = Project(tmp_path)
    project.run("cmake", "-DCMAKE_C_COMPILER=afl-clang-lto",
                "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON", ".", env={"PATH": LIBEXEC_FIRST})
    project.run("make", env={"PATH": LIBEXEC_FIRST})
    assert_fuzzable(project / "records")


def test_cmake_with_thin_lto_and_spaces_in_paths(tmp_path):
    project = Project(tmp_path / "my sources")
    for shared in ("OFF", "ON"):
        project.run("cmake", "-S", ".", "-B", "my build", "-G", "Ninja",
                    f"-DBUILD_SHARED_LIBS={shared}", "-DCMAKE_BUILD_TYPE=Release",
                    "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON",
                    "-DCMAKE_NINJA_FORCE_RESPONSE_FILE=1", env={"CC": WRAPPER})
        project.run("cmake", "--build", "my build")
        assert needs_library(project, "my build/records") == (shared == "ON")
        assert_fuzzable(project / "my build/records")
    ninja_file = (project / "my build/build.ninja").read_text()
    assert "-flto=thin" in ninja_file and "RSP_FILE" in ninja_file


def test_meson_with_thin_lto(tmp_path):
    project = Project(tmp_path)
    for kind in ("static", "shared"):
        project.run("meson", "setup", kind, f"-Ddefault_library={kind}", "-Db_lto=true",
                    "-Db_lto_mode=thin", env={"CC": WRAPPER, "AR": ARCHIVER})
        project.run("ninja", "-C", kind)
        assert needs_library(project, f"{kind}/records") == (kind == "shared")
        assert_fuzzable(project / f"{kind}/records")


def test_autotools_with_libtool_up_to_a_stripped_installation(tmp_path):
    project = Project(tmp_path)
    project.run("autoreconf", "--install")
    project.run("./configure", f"CC={WRAPPER}", f"--prefix={tmp_path}/prefix")
    project.run("make", "install-strip")
    assert needs_library(project, "prefix/bin/records")
    assert not needs_library(project, "prefix/bin/records-static")
    assert_fuzzable(project / "prefix/bin/records")
    assert_fuzzable(project / "prefix/bin/records-static")
