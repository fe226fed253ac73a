"""Which kind of host the afl-fuzz under test is: stock, or built with afl-patches/."""

import functools

import pytest

from harness.programs import afl_tool


@functools.cache
def afl_is_patched():
    """A patched afl-fuzz holds the name of the first callback that it looks up."""
    return b"afl_custom_adarare_attach" in afl_tool("afl-fuzz").read_bytes()


needs_patched_afl = pytest.mark.skipif(
    not afl_is_patched(),
    reason="afl-fuzz is not patched: set AFL_PATH to a build made as docs/patching.md describes")
