"""Real parsers: cloned against uncloned over a fuzzed corpus, and the map against the budget."""

from pathlib import Path

import pytest

from cloning.builds import CLONING_POLICIES, TARGETS, build, build_plain
from harness.campaigns import Campaign, without_deterministic_stage
from harness.programs import WRAPPER, WRAPPER_CXX, afl_tool, run

SAMPLES = Path("/usr/share/doc/afl++-doc/afl/testcases/images")
# Debug information doubles the time of a link.
NO_DEBUG = {"AFL_DONT_OPTIMIZE": 1}
# Otherwise a read of an unset variable could differ between any two builds.
STEADY = "-ftrivial-auto-var-init=pattern"


def image_seeds():
    images = [SAMPLES / name for name in (
        "bmp/not_kitty.bmp", "gif/not_kitty.gif", "jpeg/not_kitty.jpg", "png/not_kitty.png")]
    if not all(image.exists() for image in images):
        pytest.skip(f"the sample images of afl++-doc are not in {SAMPLES}")
    return [image.read_bytes() for image in images] + [b"P5 2 2 255 abcd"]


def fuzzed_corpus(folder, program, seeds):
    campaign = Campaign(folder, program.path, seeds)
    run(afl_tool("afl-fuzz"), "-i", campaign.seeds, "-o", campaign.out, "-s", 1, "-E", 3000,
        *without_deterministic_stage(), "--", program.path, "@@",
        env={"AFL_NO_AFFINITY": 1, "AFL_SKIP_CPUFREQ": 1, "AFL_DISABLE_TRIM": 1,
             "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": 1})
    corpus = sorted(campaign.instance.glob("queue/id:*"))
    assert len(corpus) >= len(seeds) + 20
    return corpus


def compare_with_uncloned(folder, arguments, seeds, policies, cxx=False):
    plain = build_plain(folder / "plain", *arguments, cxx=cxx, env=NO_DEBUG)
    programs = [build(folder / policy, *arguments, cxx=cxx, env=NO_DEBUG, policy=policy, fill=1,
                      promote=4, budget="2x") for policy in policies]
    corpus = fuzzed_corpus(folder, programs[0], seeds)
    expected = run(plain.path, *corpus).stdout
    assert 0 < expected.count("refused: ") < len(corpus)

    for program in programs:
        assert run(program.path, *corpus).stdout == expected, program.path.name
        assert program.report["edges_before"] >= 1000
        assert program.report["edges_before"] == pytest.approx(plain.map_size(), rel=0.01)
        assert program.report["edges_after"] == pytest.approx(program.map_size(), rel=0.01)
        assert program.report["budget"] == pytest.approx(program.map_size(), rel=0.05)
    assert len({frozenset(program.clones()) for program in programs}) == len(programs)


@pytest.mark.parametrize("level, policies", [
    pytest.param("-O0", CLONING_POLICIES, id="unoptimised"),
    pytest.param("-O1", ["predictive"], id="optimised"),
])
def test_stb_image(tmp_path, level, policies):
    seeds = image_seeds()
    unit = tmp_path / "decode.o"
    run(WRAPPER, level, STEADY, "-c", TARGETS / "decode_images.c", "-o", unit, env=NO_DEBUG)
    compare_with_uncloned(tmp_path, [level, unit, "-lm"], seeds, policies)


def test_nlohmann_json(tmp_path):
    unit = tmp_path / "reprint.o"
    # AFL++ 4.04c instruments no function whose name mentions the newer std::__cxx11::string.
    run(WRAPPER_CXX, "-O0", STEADY, "-D_GLIBCXX_USE_CXX11_ABI=0", "-c",
        TARGETS / "reprint_json.cpp", "-o", unit, env=NO_DEBUG)
    seeds = [b'{"a": [1, -2.5e3, true, null], "b": {"c": "\\u00e9\\n"}}', b"[[], {}]"]
    compare_with_uncloned(tmp_path, ["-O0", unit], seeds, CLONING_POLICIES, cxx=True)


def test_builds_repeat_bit_for_bit(tmp_path):
    def built(policy, **env):
        run(WRAPPER, "-g", "-O0", TARGETS / "decode_images.c", "-lm", "-o", tmp_path / "program",
            env={"ADARARE_CS_POLICY": policy, "ADARARE_CS_PROMOTE": 4, "ADARARE_CS_BUDGET": "1.5x",
                 **env})
        return (tmp_path / "program").read_bytes()

    # The allocator's settings move the linker's objects, so any order by address would show.
    moved = {"MALLOC_MMAP_THRESHOLD_": 4096, "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
    for policy in ("predictive", "random"):
        first = built(policy)
        assert b".pcs.1" in first
        assert built(policy, ADARARE_CS_REPORT=tmp_path / "report.json", **moved) == first
