"""libadarare.so as an ordinary custom mutator: settings, tokens and other mutators."""

import re

from harness.campaigns import (ONLY, TARGETS, Campaign, at_least, build, expression_campaign,
                               on_every_host, total)
from harness.lineages import RARE, LineageCampaign, seed
from harness.programs import ADARARE, LIBRARY, WRAPPER, afl_tool, run


def test_it_works_without_the_launcher(tmp_path):
    campaign = expression_campaign(tmp_path)
    result = campaign.fuzz_plain("-i", campaign.seeds, "-V", 1,
                                 env={"AFL_BANDIT_WINDOW_MS": 100, "ADARARE_PROFIL": "shadow"})
    assert result.returncode == 0
    assert "ADARARE_PROFIL is not a setting and is ignored. Did you mean ADARARE_PROFILE?" in (
        result.stderr)
    assert min(row["time_sec"] for row in campaign.rows()) >= 0.1


def test_every_bad_setting_stops_the_run_with_its_name_and_what_is_allowed(tmp_path):
    campaign = expression_campaign(tmp_path)
    help_text = run(ADARARE, "fuzz", "--help-all").stdout
    settings = re.findall(r"^  (AFL_\w+) \[.*\n.*\n +Takes (.*)$", help_text, re.MULTILINE)
    assert len(settings) >= 30
    profile = tmp_path / "bad.env"
    for name, allowed in settings:
        name = name.replace("_An_", "_A3_")
        profile.write_text(f"{name}=-7\n")
        for result in (campaign.fuzz_plain("-i", campaign.seeds, env={"ADARARE_PROFILE": profile}),
                       campaign.fuzz(env={name: -7}, check=False)):
            assert result.returncode == 1
            assert f"{name}=-7 is not allowed. Use {allowed}" in result.stderr
    assert not list(campaign.instance.glob("queue/id*"))


def test_off_does_nothing(tmp_path):
    campaign = expression_campaign(tmp_path)
    campaign.fuzz("-E", 5000, env={"AFL_ADARARE_MODE": "off"})
    assert int(campaign.stats()["corpus_count"]) > 1
    assert not list(campaign.instance.glob(".adarare*"))


def test_a_run_that_could_mutate_nothing_is_refused(tmp_path):
    result = expression_campaign(tmp_path, ONLY).fuzz("--profile", "shadow", check=False)
    assert result.returncode == 1
    assert "nothing would be fuzzed" in result.stderr


@on_every_host
def test_a_users_mutator_keeps_working(tmp_path, host):
    run("cc", "-shared", "-fPIC", TARGETS / "users_mutator.c", "-o", tmp_path / "mine.so")
    campaign = LineageCampaign(tmp_path, [seed(0)],
                               {**host, "MUTATOR_LINEAGE": RARE, "AFL_ADARARE_BESIDE_MUTATOR": 1})
    for chain in (f"{LIBRARY};{tmp_path}/mine.so", f"{tmp_path}/mine.so;{LIBRARY}"):
        campaign.tally_file.unlink(missing_ok=True)
        campaign.fuzz("-V", 1, env={"AFL_CUSTOM_MUTATOR_LIBRARY": chain})
        assert campaign.tally().by_lineage[RARE] > 0
        assert total(campaign.rows(), "havoc_execs") > 0
        assert total(campaign.rows(), "delta_bits") > 60


def test_the_wrappers_tokens_reach_our_havoc(tmp_path):
    for compiler, enabled, crashes in ((afl_tool("afl-clang-lto"), 1, 0), (WRAPPER, 0, 0),
                                       (WRAPPER, 1, 1)):
        folder = tmp_path / f"{compiler.name}-{enabled}"
        campaign = Campaign(folder, build(folder, "keyword", compiler=compiler), [b"x" * 16],
                            {**ONLY, "AFL_ADARARE_SOLVER": 0, "AFL_ADARARE_DICT_ENABLE": enabled})
        campaign.fuzz("-E", 20000)
        assert int(campaign.stats()["saved_crashes"]) == crashes


def test_other_afl_tools_can_load_it(tmp_path):
    campaign = expression_campaign(tmp_path)
    run(afl_tool("afl-showmap"), "-i", campaign.seeds, "-o", tmp_path / "maps", "--",
        campaign.target, env={"AFL_CUSTOM_MUTATOR_LIBRARY": LIBRARY}, cwd=tmp_path)
    assert (tmp_path / "maps/00").read_text()


def test_a_tool_that_afl_fuzz_starts_leaves_the_campaigns_files_alone(tmp_path):
    campaign = Campaign(tmp_path, build(tmp_path, "keyword", compiler=WRAPPER), [b"x" * 16], ONLY)
    load = f"import ctypes; ctypes.CDLL('{LIBRARY}').afl_custom_init(None, 0)"
    campaign.fuzz("-E", 20000, "-I", f'/usr/bin/python3 -c "{load}" && touch "{tmp_path}/ran"')
    assert (tmp_path / "ran").exists()
    assert len(campaign.snapshot()["epochs"]) == 1


def test_it_works_with_any_instrumentation(tmp_path):
    target = build(tmp_path, "expression", compiler=afl_tool("afl-clang-fast"))
    campaign = Campaign(tmp_path, target, [b"(1+2)*34"])
    assert total(campaign.fuzz_until(at_least(5)), "delta_bits") > 10


def test_it_exports_only_its_callbacks():
    symbols = run("nm", "--dynamic", "--defined-only", "--just-symbols", LIBRARY).stdout.split()
    assert "afl_custom_init" in symbols
    assert all(symbol.startswith("afl_custom_") for symbol in symbols)
