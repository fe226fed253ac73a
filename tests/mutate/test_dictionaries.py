"""AdaRare takes the same tokens from a dictionary as the real afl-fuzz does."""

import gzip
from pathlib import Path

import pytest

from harness.leftovers import remove_shared_memory_made_by
from harness.programs import BUILD, SOURCE, afl_tool, run

SHIPPED = Path("/usr/share/doc/afl++-doc/afl/dictionaries")

ODD_LINES = rb"""
"bare"
  spaced_1  = = "value "
level@1="one"
@2="two"
far@30="thirty"
no_level@="zero"
"\x00\xfF\\\""
"inner " quote"
"bad \n escape \x4 \x4g"
"ends in a backslash\"
bad-name="skipped"
"comment" # skipped
empty=""
"
""" + b'"crlf"\r\n"' + b"a" * 128 + b'"\n"' + b"b" * 129 + b'"\n"no newline"'


@pytest.fixture
def compare_tokens(tmp_path):
    spy = tmp_path / "spy.so"
    run("cc", "-shared", "-fPIC", SOURCE / "tests/mutate/targets/token_spy.c", "-o", spy)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/seed").write_text("x")
    env = dict(LD_PRELOAD=spy, AFL_NO_AFFINITY=1, AFL_SKIP_CPUFREQ=1,
               AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1)

    def compare(argument):
        printed = run(afl_tool("afl-fuzz"), "-n", "-V1", "-i", "in", "-o", "out", "-x", argument,
                      "--", "/bin/true", env=env, cwd=tmp_path, timeout=20).stdout
        if "\nEND\n" in printed:
            remove_shared_memory_made_by(int(printed.partition("\nEND\n")[2].split()[0]))
        theirs = set(printed.partition("\nTOKENS\n")[2].partition("END\n")[0].split())
        assert set(run(BUILD / "tests/print_tokens", argument).stdout.split()) == theirs, argument
        return len(theirs)

    return compare


@pytest.mark.skipif(not any(SHIPPED.glob("*.dict")), reason=f"no dictionaries in {SHIPPED}")
def test_every_dictionary_that_afl_ships(compare_tokens, tmp_path):
    counts = []
    for file in sorted(SHIPPED.glob("*.dict*")):
        text = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        copy = tmp_path / file.name.removesuffix(".gz")
        copy.write_bytes(text)
        counts.append(compare_tokens(f"{copy}@99"))
    assert len(counts) > 50 and sum(counts) > 5000


def test_odd_lines_and_levels(compare_tokens, tmp_path):
    file = tmp_path / "odd.dict"
    file.write_bytes(ODD_LINES)
    assert [compare_tokens(f"{file}{level}") for level in ("", "@1", "@2")] == [10, 11, 12]
