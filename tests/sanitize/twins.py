"""Builds programs with twins, and names what their inputs do."""

from harness.programs import SOURCE, WRAPPER, run

TARGETS = SOURCE / "tests/sanitize/targets"
QUIET = TARGETS / "quiet_errors.c"
DEFAULTS = {"ADARARE_SANITIZE": None}

# An input, and the fault and the function that AddressSanitizer names for it.
ERRORS = {
    b"h\x05": ("heap-buffer-overflow", "past_heap_block"),
    b"s\x07": ("stack-buffer-overflow", "past_stack_array"),
    b"g\x0a": ("global-buffer-overflow", "past_global"),
    b"f!": ("heap-use-after-free", "after_free"),
    b"i!": ("heap-buffer-overflow", "past_input"),
}
NEAR_MISSES = [bytes([kind, 0]) for kind in b"hsgfi"]


def link(program, *words, compiler=WRAPPER, env=None):
    """Returns what the compiler said."""
    program.parent.mkdir(parents=True, exist_ok=True)
    return run(compiler, "-O2", *words, "-o", program, env={**DEFAULTS, **(env or {})}).stderr


def kinds(inputs):
    """The first byte of each, which says what error it has."""
    return sorted(contents[:1] for contents in inputs)


EVERY_KIND = kinds(ERRORS)
