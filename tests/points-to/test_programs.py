"""C and C++ programs, against the expectations in their comments and against what they do."""

import re

import pytest

from harness.points_to import (ASAN, TARGETS, UBSAN, assert_expectations, assert_sound, clang,
                               each_llvm, link, predictions)

SMALL = ["fields.c", "calls.c", "flow.c", "classes.cpp"]


@each_llvm
@pytest.mark.parametrize("name", SMALL)
def test_expectations_hold_with_and_without_sanitizers(llvm, name, tmp_path):
    source = TARGETS / name
    bitcode = link(llvm, source, tmp_path, "-O0")
    assert_expectations(source, predictions(llvm, source, bitcode))
    assert_sound(llvm, bitcode, at_least=20)
    bitcode = link(llvm, source, tmp_path, "-O0", ASAN, UBSAN)
    assert_expectations(source, predictions(llvm, source, bitcode))


@each_llvm
@pytest.mark.parametrize("name", SMALL)
def test_optimised_programs_pass_only_what_is_predicted(llvm, name, tmp_path):
    source = TARGETS / name
    for flags in (["-O2"], ["-O2", ASAN]):
        assert_sound(llvm, link(llvm, source, tmp_path, *flags), *flags, at_least=10)


@each_llvm
def test_standard_containers(llvm, tmp_path):
    source = TARGETS / "containers.cpp"
    bitcode = link(llvm, source, tmp_path, "-O0")
    assert_expectations(source, predictions(llvm, source, bitcode))
    assert_sound(llvm, bitcode, at_least=500)
    assert_sound(llvm, link(llvm, source, tmp_path, "-O2"), at_least=20)


@each_llvm
def test_an_image_codec_passes_only_what_is_predicted(llvm, tmp_path):
    source = TARGETS / "images.c"
    assert_sound(llvm, link(llvm, source, tmp_path, "-O1"), at_least=200)


@each_llvm
def test_asan_hides_nothing_in_optimised_code(llvm, tmp_path):
    """Instruments after all optimisation, so that both modules hold the same program."""
    source = TARGETS / "fields.c"
    plain = link(llvm, source, tmp_path, "-O2")
    text = clang(llvm, "-S", "-emit-llvm", plain, "-o", "-").stdout
    marked = tmp_path / "marked.ll"
    marked.write_text(re.sub(r"(?m)^attributes #\d+ = {", r"\g<0> sanitize_address", text))
    instrumented = tmp_path / "instrumented.ll"
    clang(llvm, "-S", "-emit-llvm", ASAN, marked, "-o", instrumented)
    assert "__asan_stack_malloc" in instrumented.read_text()
    assert predictions(llvm, source, instrumented) == predictions(llvm, source, plain)
