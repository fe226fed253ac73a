"""The constants that the wrapper leaves in a binary."""

import struct
from pathlib import Path

from harness.programs import WRAPPER, run

SOURCE = Path(__file__).parent / "targets/comparisons.c"
COMPARED = {
    b"\xbe\xba\xfe\xca", b"\xca\xfe\xba\xbe", b"\x08\x07\x06\x05\x04\x03\x02\x01", b"\xff\xd8",
    b"{", b"[", b'"', b"whole", b"prefix", b"PK\0\4", b"needle", b"pin",
    (b"0123456789" * 13)[:128], b"select", b"insert", b"delete",
}


def tokens_in(program):
    """Reads the section as docs/compiler.md describes it."""
    dump = program.with_suffix(".tokens")
    run("objcopy", "-O", "binary", "--only-section=.adarare.tokens", program, dump)
    section = dump.read_bytes()
    magic, version, count = struct.unpack_from("<4sII", section)
    assert (magic, version) == (b"ADTK", 1)
    tokens, rest = set(), section[12:]
    for _ in range(count):
        assert 1 <= rest[0] <= 128
        tokens.add(rest[1:1 + rest[0]])
        rest = rest[1 + rest[0]:]
    assert rest == b""
    return tokens


def test_tokens_survive_garbage_collection_and_strip(tmp_path):
    program = tmp_path / "program"
    run(WRAPPER, SOURCE, "-Wl,--gc-sections", "-o", program)
    run("strip", "--strip-all", program)
    tokens = tokens_in(program)
    assert COMPARED <= tokens
    assert not tokens & {b"class file", b"prefix and more", b"\x21\x43", b"\x21\x43\0\0", b"\0"}
    assert len(tokens) <= len(COMPARED) + 6


def test_tokens_are_found_under_asan_and_without_cloning(tmp_path):
    program = tmp_path / "program"
    run(WRAPPER, SOURCE, "-o", program, env={"AFL_USE_ASAN": 1, "ADARARE_CS_POLICY": "off"})
    assert COMPARED <= tokens_in(program)
