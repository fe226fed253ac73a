"""Sanitized builds beside real afl-fuzz, and in an ensemble."""

import json
import shutil

import pytest

from ensemble.ensembles import Ensemble
from harness.campaigns import Campaign, on_both_hosts
from harness.programs import ADARARE, SOURCE, WRAPPER_CXX, afl_tool, run
from sanitize.twins import DEFAULTS, ERRORS, EVERY_KIND, NEAR_MISSES, QUIET, TARGETS, kinds, link

# So that a test does not spend nine tenths of its time waiting.
EAGER = {**DEFAULTS, "AFL_ADARARE_SANITIZE_BUDGET": 80}


def crashes(campaign):
    return sorted(campaign.instance.glob("crashes*/id:*"))


def saved_kinds(campaign):
    return kinds(file.read_bytes() for file in crashes(campaign))


def tally(campaign):
    file = campaign.instance / ".adarare_sanitizers.json"
    return json.loads(file.read_text()) if file.exists() else {"runs": 0, "faults": []}


def has_run(campaign, runs):
    return lambda rows: tally(campaign)["runs"] >= runs


@on_both_hosts
def test_each_error_is_saved_once_and_counted_by_afl_fuzz_across_a_resume(tmp_path, host):
    link(tmp_path / "target", "-fsanitize=fuzzer", QUIET)
    campaign = Campaign(tmp_path, tmp_path / "target", NEAR_MISSES, {**EAGER, **host})
    with open(tmp_path / "said", "w") as said:
        campaign.fuzz_until(
            lambda rows: len(list(campaign.instance.glob("crashes/id:0*"))) >= len(ERRORS),
            stderr=said)

    assert saved_kinds(campaign) == EVERY_KIND
    assert campaign.stats()["saved_crashes"] == str(len(ERRORS))
    assert (sorted(file.name.partition("op:twin-")[2] for file in crashes(campaign))
            == sorted(fault for fault, _ in ERRORS.values()))
    assert (tmp_path / "said").read_text().count("the twin reports") == len(ERRORS)

    campaign.fuzz_until(has_run(campaign, tally(campaign)["runs"] + 200), resume=True)
    assert saved_kinds(campaign) == EVERY_KIND
    [status] = json.loads(run(ADARARE, "status", "--json", campaign.out).stdout)["instances"]
    assert (status["crashes"], status["sanitizers"]) == (len(ERRORS), ["twin"])


@pytest.mark.parametrize("library", [
    pytest.param("-L{0}/lib -lquiet -Wl,--disable-new-dtags,-rpath,{0}/lib", id="by name"),
    pytest.param("{0}/lib/libquiet.so", id="by path"),
])
def test_a_librarys_twin_ends_a_run_until_the_first_crash(tmp_path, library):
    link(tmp_path / "lib/libquiet.so", "-shared", "-fPIC", QUIET)
    link(tmp_path / "target", TARGETS / "file_main.c",
         *(word.format(tmp_path) for word in library.split()))
    campaign = Campaign(tmp_path, tmp_path / "target", [b"g\x0a"], DEFAULTS, ["@@"])
    campaign.fuzz("-e", "dat", env={"AFL_BENCH_UNTIL_CRASH": 1})
    assert crashes(campaign)[0].read_bytes() == b"g\x0a"
    assert campaign.stats()["saved_crashes"] != "0"
    assert not (campaign.instance / ".adarare_builds").exists()
    assert "global-buffer-overflow in past_global" in run(ADARARE, "triage", campaign.out).stdout


@on_both_hosts
def test_a_crash_that_the_programs_handler_turns_into_an_exit_is_found(tmp_path, host):
    link(tmp_path / "target", SOURCE / "tests/triage/targets/handlers.c")
    seeds = [b"x", b"q", b"P", b"J", b"A"]
    campaign = Campaign(tmp_path, tmp_path / "target", seeds, {**EAGER, **host})
    campaign.fuzz_until(lambda rows: tally(campaign)["runs"] >= 200
                        and len(list(campaign.instance.glob("crashes/*op:twin-SEGV"))) >= 2)
    found = {file.read_bytes()[:1] for file in crashes(campaign)}
    assert found & set(seeds) == {b"x", b"q"}


def test_families_serve_a_program_that_the_wrapper_did_not_link(tmp_path):
    plain = afl_tool("afl-clang-lto")
    link(tmp_path / "bin/target", "-fsanitize=fuzzer", QUIET, compiler=plain)
    link(tmp_path / "bin/asan/target", "-fsanitize=fuzzer,address", QUIET, compiler=plain)
    campaign = Campaign(tmp_path, tmp_path / "bin/target", [b"f!"], DEFAULTS)
    campaign.fuzz(env={"AFL_BENCH_UNTIL_CRASH": 1})
    first = crashes(campaign)[0]
    assert (first.read_bytes(), first.name.split(",")[-1]) == (b"f!", "op:asan-heap-use-after-free")
    campaign.fuzz("-V", 1, resume=True)
    assert b"f" in saved_kinds(campaign)


@pytest.mark.parametrize("build", ["twin", "asan"])
def test_a_shallow_bad_read_is_saved_once_and_then_costs_no_process(tmp_path, build):
    source = tmp_path / "source"
    source.mkdir()
    shutil.copy(TARGETS / "shallow.c", source)
    (source / "build.sh").write_text("$CC $CFLAGS shallow.c $LIB_FUZZING_ENGINE -o $OUT/t")
    families = "context" if build == "twin" else "context,asan"
    run(ADARARE, "build", "-o", tmp_path / "bin", "--families", families, "--", "./build.sh",
        cwd=source, env=DEFAULTS)
    went_on = tmp_path / "went on"
    campaign = Campaign(tmp_path, tmp_path / "bin/t", [b"a"], {**DEFAULTS, "WENT_ON": went_on})
    campaign.fuzz_until(has_run(campaign, 20))
    assert tally(campaign)["builds"] == [build]
    assert went_on.exists() and len(crashes(campaign)) == 1
    went_on.unlink()
    assert run(ADARARE, "replay", crashes(campaign)[0], "--", campaign.target,
               env=campaign.env, check=False).returncode == 3
    assert not went_on.exists()


def test_a_seed_that_afl_fuzz_skipped_is_no_new_crash(tmp_path):
    link(tmp_path / "target", "-fsanitize=fuzzer", SOURCE / "tests/e2e/targets/known_faults.c")
    campaign = Campaign(tmp_path, tmp_path / "target", [b"a good seed", b"this seed aborts"], EAGER)
    for resume in (False, True):
        campaign.fuzz_until(has_run(campaign, tally(campaign)["runs"] + 10), resume=resume)
        assert not list(campaign.instance.glob("crashes*/*op:twin*"))


def test_leftover_state_and_a_refused_allocation_are_no_crashes(tmp_path):
    link(tmp_path / "target", "-fsanitize=fuzzer", TARGETS / "stateful.cpp", compiler=WRAPPER_CXX)
    campaign = Campaign(tmp_path, tmp_path / "target", [b"a", b"n"], EAGER)
    campaign.fuzz_until(has_run(campaign, 30))
    assert (crashes(campaign), tally(campaign)["builds"]) == ([], ["twin"])


def test_a_campaign_that_is_blind_says_so_once(tmp_path):
    link(tmp_path / "bare", "-fsanitize=fuzzer", QUIET, env={"ADARARE_SANITIZE": 0})
    link(tmp_path / "paired", "-fsanitize=fuzzer", QUIET)
    cases = [("bare", {}, "will be missed. Link it with adarare-clang-lto"),
             ("paired", {"ADARARE_SANITIZE": 0}, "ADARARE_SANITIZE is 0"),
             ("paired", {"ADARARE_PROFILE": "adarare"}, "AFL_ADARARE_SANITIZE_BUDGET is 0")]
    for index, (program, env, cause) in enumerate(cases):
        campaign = Campaign(tmp_path / str(index), tmp_path / program, [b"f!"], {**DEFAULTS, **env})
        assert campaign.fuzz("-E", 100).stderr.count(cause) == 1
        assert cause in run(ADARARE, "status", campaign.out).stdout
        assert crashes(campaign) == []


def test_an_ensemble_checks_the_finds_of_any_engine(tmp_path):
    link(tmp_path / "target", "-fsanitize=fuzzer", QUIET)
    ensemble = Ensemble(tmp_path, tmp_path / "target", seeds=[b"f!", b"f!again", b"h\0"],
                        env=DEFAULTS)
    with ensemble.running("--engines", ensemble.courier(), "--turn", 0.1):
        ensemble.until_turns(1)
        ensemble.post(b"h\x05")
        ensemble.until(lambda: b"h\x05" in ensemble.stored("corpus"))
    assert kinds(ensemble.stored("crashes")) == [b"f", b"h"]
    assert [row["engine"] for row in ensemble.inputs("crashes")] == ["", "courier"]
    assert "the twin reports heap-buffer-overflow" in ensemble.output()
