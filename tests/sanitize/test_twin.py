"""The twin that the wrapper links into a program."""

import ctypes
import re
import shutil

import pytest

from harness.programs import run
from sanitize.twins import ERRORS, NEAR_MISSES, QUIET, TARGETS, link


def unpack_twin(program):
    """By the format in docs/sanitizers.md. None if the program has no twin."""
    section = program.with_suffix(".section")
    run("objcopy", "-O", "binary", "--only-section", ".adarare.twin", program, section)
    packed = section.read_bytes()
    if not packed:
        return None
    assert packed[:8] == b"ADTW\1\0\0\0"
    room = ctypes.create_string_buffer(32 << 20)
    size = ctypes.CDLL("libzstd.so.1").ZSTD_decompress(
        room, ctypes.c_size_t(len(room)), packed[8:], ctypes.c_size_t(len(packed) - 8))
    twin = program.with_suffix(".twin")
    twin.write_bytes(room.raw[:size])
    twin.chmod(0o755)
    return twin


def verdict(program, contents):
    """The fault and its function, or None."""
    file = program.with_name("input.dat")
    file.write_bytes(contents)
    report = run(program, file, check=False).stderr
    found = re.search(r"SUMMARY: AddressSanitizer: (\S+) \S+ in (\w+)", report)
    return found and found.groups()


def test_it_sees_what_the_program_survives_after_strip_and_a_move(tmp_path):
    said = link(tmp_path / "built", "-fsanitize=fuzzer", QUIET, "-Wl,--gc-sections", "-s")
    assert "twin" not in said
    run("install", "-s", tmp_path / "built", tmp_path / "installed")
    program = tmp_path / "installed"
    twin = unpack_twin(program)

    assert {contents: verdict(twin, contents) for contents in ERRORS} == ERRORS
    assert [verdict(twin, contents) for contents in NEAR_MISSES] == [None] * len(NEAR_MISSES)
    (tmp_path / "input.dat").write_bytes(b"h\x05")
    run(program, tmp_path / "input.dat")


def test_a_true_asan_build_has_no_twin_and_sees_past_the_input(tmp_path):
    link(tmp_path / "asan", "-fsanitize=fuzzer,address", QUIET)
    assert unpack_twin(tmp_path / "asan") is None
    assert verdict(tmp_path / "asan", b"i!") == ERRORS[b"i!"]


def test_listed_functions_are_not_checked_and_ubsan_is_no_obstacle(tmp_path):
    (tmp_path / "ignore list").write_bytes(b"\xef\xbb\xbf# Known.\r\nfun:past_g*\r\n")
    link(tmp_path / "program", QUIET, TARGETS / "file_main.c", "-fsanitize=shift",
         env={"ADARARE_SANITIZE_IGNORE": tmp_path / "ignore list"})
    twin = unpack_twin(tmp_path / "program")
    assert verdict(twin, b"g\x0a") is None
    assert verdict(twin, b"s\x07") == ERRORS[b"s\x07"]


EMPTY = "int main(void) { return 0; }"
OWN_MALLOC = EMPTY + """
    static char heap[1 << 20];
    void* malloc(unsigned long size) { static char* next = heap; return (next += size) - size; }"""


@pytest.mark.parametrize("name, source, words, env, cause", [
    pytest.param("off", EMPTY, [], {"ADARARE_SANITIZE": 0}, None, id="switched off"),
    pytest.param("conftest", EMPTY, [], {}, None, id="a probe"),
    pytest.param("static", EMPTY, ["-static"], {}, "Link without -static", id="static"),
    pytest.param("allocator", OWN_MALLOC, [], {}, "its own malloc", id="own malloc"),
    pytest.param("listed", EMPTY, [], {"ADARARE_SANITIZE_IGNORE": "absent"}, "absent",
                 id="no list"),
])
def test_a_link_without_a_twin_succeeds_and_says_why(tmp_path, name, source, words, env, cause):
    (tmp_path / "main.c").write_text(source)
    said = link(tmp_path / name, tmp_path / "main.c", *words, env=env)
    assert unpack_twin(shutil.copy(tmp_path / name, tmp_path / "copy")) is None
    notes = [line for line in said.splitlines() if "gets no twin" in line]
    assert [cause in note for note in notes] == ([True] if cause else [])
