"""C and C++ programs, against the expectations in their comments and against what they really do."""

import pytest

from harness.points_to import (ASAN, TARGETS, UBSAN, assert_expectations, each_llvm, link,
                               predictions, unpredicted_pointers)

SMALL = ["fields.c", "calls.c", "flow.c", "classes.cpp"]


def assert_sound(llvm, source, bitcode, *flags, at_least):
    wrong, checked = unpredicted_pointers(llvm, bitcode, *flags, cxx=source.suffix == ".cpp")
    assert not wrong, "\n".join(wrong)
    assert checked >= at_least


@each_llvm
@pytest.mark.parametrize("name", SMALL)
def test_expectations_hold_with_and_without_sanitizers(llvm, name, tmp_path):
    source = TARGETS / name
    bitcode = link(llvm, source, tmp_path, "-O0")
    assert_expectations(source, predictions(llvm, source, bitcode))
    assert_sound(llvm, source, bitcode, at_least=20)
    bitcode = link(llvm, source, tmp_path, "-O0", ASAN, UBSAN)
    assert_expectations(source, predictions(llvm, source, bitcode))


@each_llvm
@pytest.mark.parametrize("name", SMALL)
def test_optimised_programs_pass_only_what_is_predicted(llvm, name, tmp_path):
    source = TARGETS / name
    for flags in (["-O2"], ["-O2", ASAN]):
        assert_sound(llvm, source, link(llvm, source, tmp_path, *flags), *flags, at_least=10)


@each_llvm
def test_standard_containers(llvm, tmp_path):
    source = TARGETS / "containers.cpp"
    bitcode = link(llvm, source, tmp_path, "-O0")
    assert_expectations(source, predictions(llvm, source, bitcode))
    assert_sound(llvm, source, bitcode, at_least=500)
    assert_sound(llvm, source, link(llvm, source, tmp_path, "-O2"), at_least=20)


@each_llvm
def test_an_image_codec_passes_only_what_is_predicted(llvm, tmp_path):
    source = TARGETS / "images.c"
    assert_sound(llvm, source, link(llvm, source, tmp_path, "-O1"), at_least=200)
