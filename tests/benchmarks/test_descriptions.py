"""Targets and fuzzers as data: what is read, and how mistakes are refused."""

import gzip
import re

import pytest

from cache import Cache
from sides import Catalogue
from target import Target, describe_target, usual_targets

SOUND = 'format = 1\nsources = ["a.c"]\nseeds = ["seeds"]\n'


def test_our_own_descriptions_load():
    assert usual_targets(set_aside=False) == [
        "duktape", "readelf", "stb_image", "stb_truetype", "stb_vorbis", "toml++"]
    assert usual_targets(set_aside=True) == [
        "gas", "objdump", "ovs_datapath", "ovs_flows", "ovs_openflow", "std_regex"]


def test_a_targets_mistakes_are_named(tmp_path):
    file = tmp_path / "mine.toml"
    for text, message in {
        "format = ": "is not TOML",
        SOUND.replace("format = 1\n", ""): "it must say format = 1",
        SOUND + "seed = []": "seed is not a key. The keys are",
        SOUND + 'flags = "-O1"': "flags must be a list of strings",
        SOUND + "flags = [1]": "flags must be a list of strings",
        SOUND + "timeout_ms = 0": "timeout_ms must be at least 1",
        SOUND + "timeout_ms = true": "timeout_ms must be a whole number",
        SOUND + 'build = "make"': "build and objects go together",
        SOUND + 'arguments = ["@@"]': "set harness = false",
        'format = 1\nseeds = ["s"]': "give sources",
        'format = 1\nsources = ["a.c"]': "give seeds",
    }.items():
        file.write_text(text)
        with pytest.raises(SystemExit, match=f"mine.toml.*{message}"):
            describe_target(str(file))
    with pytest.raises(SystemExit, match="there is no target duck.*duktape"):
        describe_target("duck")
    with pytest.raises(SystemExit, match="cannot read .*absent.toml"):
        describe_target(str(tmp_path / "absent.toml"))


def test_a_targets_inputs_are_gathered_and_tracked(tmp_path):
    cache = Cache(tmp_path / "cache")
    file = tmp_path / "mine.toml"
    file.write_text(SOUND + 'dictionaries = ["*.dict*"]')
    (tmp_path / "a.c").touch()
    with pytest.raises(SystemExit, match="no file matches seeds in seeds"):
        Target(describe_target(str(file)), cache, 1)

    (tmp_path / "seeds").mkdir()
    (tmp_path / "seeds/one").write_text("1")
    (tmp_path / "a.dict").write_text('"a"')
    (tmp_path / "b.dict.gz").write_bytes(gzip.compress(b'"b"'))
    before = Target(describe_target(str(file)), cache, 1)
    assert before.dictionary.read_text() == '"a"\n"b"'
    (tmp_path / "seeds/one").write_text("2")
    after = Target(describe_target(str(file)), cache, 1)
    assert after.digest != before.digest and after.code_digest == before.code_digest


def test_a_variant_adds_to_its_fuzzer(tmp_path):
    file = tmp_path / "more.toml"
    file.write_text('format = 1\n[fuzzers.mine]\nbased_on = "adarare"\noptions = ["-z"]\n'
                    'link = { ADARARE_CS_POLICY = "random" }')
    side = Catalogue([file]).side("v=mine 'A=b c' link:ADARARE_CS_BUDGET=2x afl:/afl -p fast")
    assert (side.name, side.kind, side.run, side.options, side.afl) == (
        "v", "adarare", {"A": "b c"}, ("-z", "-p", "fast"), "/afl")
    assert side.family.link == {"ADARARE_CS_POLICY": "random", "ADARARE_CS_BUDGET": "2x"}


def test_a_fuzzers_mistakes_are_named(tmp_path):
    for text, message in {
        "afl": "there is no fuzzer 'afl'. There are aflpp",
        "adarare A=1": "needs a name of its own",
        "a/b=aflpp": "a name has letters",
        "v=aflpp fast": "fast is none of",
        "v=aflpp 'A=1": "No closing quotation",
        "v=adarare ADARARE_CS_POLICY=bfs": "write link:ADARARE_CS_POLICY=",
        "v=aflpp link:ADARARE_CS_POLICY=bfs": "not linked by adarare-clang-lto",
        "v=aflpp -c {cmplog}": "not in other_families",
    }.items():
        with pytest.raises(SystemExit, match=re.escape(message)):
            Catalogue().side(text)
    file = tmp_path / "more.toml"
    for text, message in {
        '[fuzzers.a]\nkind = "other"': "[fuzzers.a]: kind must be one of",
        '[fuzzers.a]\nkind = "afl"\nfamily = "none"': "there is no family 'none'",
        '[fuzzers.a]\nkind = "libfuzzer"': "cannot run the family plain",
        '[fuzzers.a]\nkind = "afl"\nrun = { A = 1 }': "with numbers in quotes",
        '[families.a]\ncompiler = "gcc"': "[families.a]: compiler must be one of",
        "[fuzzer.a]": "fuzzer is not a key",
    }.items():
        file.write_text(f"format = 1\n{text}")
        with pytest.raises(SystemExit, match=re.escape(message)):
            Catalogue([file])
