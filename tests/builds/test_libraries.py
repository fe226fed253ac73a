"""Archives, links with -r, and shared libraries."""

from builds.records import (ARCHIVER, OBJECTS, Project, assert_fuzzable, assert_runs,
                            compiled_project, coverage, llvm_tool, sees_context)
from harness.programs import WRAPPER, WRAPPER_CXX

MEMBERS = OBJECTS[1:]
HERE = ("-L.", "-Wl,-rpath,$ORIGIN")


def test_archives_of_gnu_ar_and_llvm_ar(tmp_path):
    project = compiled_project(tmp_path)
    for archiver in ("ar", ARCHIVER):
        for mode, use in (("rcs", ["-L", ".", "-lall"]), ("rcsT", ["-L.", "-l:liball.a"])):
            project.run(archiver, mode, "liball.a", *OBJECTS)
            assert_fuzzable(project.link("tag.o", *use))
            (project / "liball.a").unlink()


def test_partial_links_of_bitcode_are_cloned_in_the_last_link(tmp_path):
    project = compiled_project(tmp_path)
    for flags in (["-r"], ["-nostdlib", "-no-pie", "-Wl,--relocatable"]):
        project.cc(*flags, "load.o", "parse.c", "-o", "part.o")
        assert_fuzzable(project.link("main.o", "part.o", "tag.o"))

    project.cc("-r", "part.o", "main.o", "-Wl,--output=part.o")
    project.run("ar", "rcs", "libpart.a", "part.o")
    assert_fuzzable(project.link("libpart.a", "tag.o"))


def test_a_partial_link_takes_from_an_archive_what_it_needs(tmp_path):
    project = compiled_project(tmp_path)
    project.run("ar", "rcs", "liball.a", "main.o", "parse.o")
    project.cc("-r", "load.o", "-L.", "-lall", "-o", "part.o")
    defined = project.run(llvm_tool("llvm-nm"), "--defined-only", "part.o").stdout.split()
    assert "parse" in defined and "main" not in defined
    assert_fuzzable(project.link("main.o", "part.o", "tag.o"))

    project.cc("-r", "liball.a", "-o", "nothing.o")
    project.cc("-r", "tag.o", "nothing.o", "-o", "native.o")
    assert_fuzzable(project.link("main.o", "part.o", "native.o"))


def test_partial_links_keep_cxx_inline_functions_constructors_and_asan(tmp_path):
    project = Project(tmp_path)
    shared = "inline int& count() { static int* n = new int; return *n; }\n"
    (project / "a.cpp").write_text(shared + "static int start = (count() = 1);")
    (project / "b.cpp").write_text(shared + "void raise() { throw ++count(); }")
    (project / "c.cpp").write_text(
        shared + "void raise(); int main(int argc, char**) {"
                 "try { raise(); } catch (int n) { return n + (&count())[argc - 1]; } }")
    project.run(WRAPPER_CXX, "-fsanitize=address", "-r", "a.cpp", "b.cpp", "-o", "ab.o")
    project.run(WRAPPER_CXX, "-fsanitize=address", "ab.o", "c.cpp", "-o", "abc")
    options = {"check": False, "env": {"ASAN_OPTIONS": "detect_leaks=0:symbolize=0"}}
    assert project.run("./abc", **options).returncode == 4
    assert "heap-buffer-overflow" in project.run("./abc", "over", **options).stderr


def test_a_partial_link_with_machine_code_keeps_edge_coverage_and_says_so(tmp_path):
    project = compiled_project(tmp_path)
    project.run("ar", "rcs", "libmixed.a", *MEMBERS)
    for inputs in (MEMBERS, ["-Wl,--whole-archive", "libmixed.a", "-Wl,--no-whole-archive"]):
        [note] = project.run(WRAPPER, "-r", *inputs, "-o", "part.o").stderr.splitlines()
        assert "part.o gets edge coverage but no clones" in note
        program = project.link("main.o", "part.o")
        assert_runs(program)
        assert not sees_context(program)
        assert_no_collisions(program)


def test_a_partial_link_that_fails_says_why_and_leaves_nothing(tmp_path):
    project = compiled_project(tmp_path / "project")
    (tmp_path / "tmp").mkdir()
    for flags, reason in ((["-lmissing", "-o", "part.o"], "-lmissing"),
                          (["-o", "absent/part.o"], "absent/part.o")):
        result = project.run(WRAPPER, "-r", "load.o", *flags, check=False,
                             env={"TMPDIR": tmp_path / "tmp"})
        assert result.returncode == 1 and reason in result.stderr
    assert not (project / "part.o").exists() and not list((tmp_path / "tmp").iterdir())


def assert_no_collisions(program):
    """The program has no loop, so only two edges with one id can make a count of two."""
    for counts in coverage(program).values():
        assert set(counts.values()) == {1}


def add_library(project, name):
    """A library with dozens of edges, which nothing calls."""
    source = ("#include <stdlib.h>\n"
              f"void {name}(int n) {{ " + "if (n == rand()) srand(n);" * 20 + "}")
    project.cc("-shared", "-o", f"lib{name}.so", "-xc", "-", input=source)


def test_a_shared_librarys_edges_have_ids_of_their_own(tmp_path):
    project = compiled_project(tmp_path)
    add_library(project, "base")
    (project / "flags").write_text("-shared -Wl,--no-undefined -o libloaders.so")
    project.cc("@flags", *MEMBERS, *HERE, "-lbase")
    for library in ("-lloaders", tmp_path / "libloaders.so"):
        program = project.link("main.o", *HERE, library)
        assert_fuzzable(program)
        assert_no_collisions(program)
        assert min(coverage(program)["hx"]) > 20


def test_libraries_that_share_ids_are_named_with_a_cure_that_works(tmp_path):
    project = compiled_project(tmp_path)
    add_library(project, "other")
    project.cc("-shared", *MEMBERS, "-o", "libloaders.so")
    link = ("main.o", *HERE, "-lother", "-lloaders", "-lother")
    [note] = project.run(WRAPPER, *link).stderr.splitlines()
    assert "libother.so and libloaders.so share edge ids" in note

    name, start = note.rstrip(".").split()[-1].split("=")
    project.cc("-shared", *MEMBERS, "-o", "libloaders.so", env={name: start})
    assert_fuzzable(project.link(*link))
    assert_no_collisions(project / "records")


def test_the_users_own_start_id_is_kept(tmp_path):
    project = compiled_project(tmp_path)
    project.cc("-shared", *MEMBERS, "-o", "libloaders.so", env={"AFL_LLVM_LTO_DONTWRITEID": 1})
    program = project.link("main.o", *HERE, "-lloaders", env={"AFL_LLVM_LTO_STARTID": 1000})
    assert_fuzzable(program)
    assert 1000 < max(coverage(program)["hx"]) < 1010
