"""With no arguments, triage replays as the campaign ran."""

import json

import pytest

from harness.campaigns import without_deterministic_stage
from harness.programs import ADARARE, WRAPPER, afl_tool, run
from triage.crashes import TARGETS, marked_line, shell, triage

SOURCE = TARGETS / "settings.c"
QUIET = {"AFL_NO_AFFINITY": 1, "AFL_NO_UI": 1, "AFL_SKIP_CPUFREQ": 1, "AFL_BENCH_UNTIL_CRASH": 1,
         "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": 1}


@pytest.fixture
def home(tmp_path):
    home = tmp_path / "it's home"
    (home / "seeds").mkdir(parents=True)
    (home / "seeds/ok").write_text("ok")
    run(WRAPPER, "-O0", "-g", SOURCE, "-o", home / "settings")
    return home


def fuzz(home, fuzzer, out, options, arguments, env):
    run(*fuzzer, "-i", "seeds", "-o", out, *without_deterministic_stage(), "-V", 60, *options, "--",
        "./settings", *arguments, cwd=home, env={**QUIET, **env})
    return home / out


def test_each_of_plain_afl_fuzz_s_settings_applies_from_another_folder(home):
    for options, arguments, env, status in [
            (["-f", "app.conf"], ["fixed"], {}, 134),
            (["-e", "cfg"], ["suffix", "@@"], {}, 134),
            ([], ["status"], {"AFL_CRASH_EXITCODE": 42}, 42),
            ([], ["variable"], {"AFL_TARGET_ENV": "PARSER_MODE='a b'"}, 134),
            (["-m", "200"], ["memory"], {}, 134)]:
        out = fuzz(home, [afl_tool("afl-fuzz")], f"out-{arguments[0]}", options, arguments, env)
        (home / "app.conf").write_text("the user's own")
        result = triage(out, cwd="/")
        [bug] = result["bugs"]
        assert (bug["function"], bug["minimized_size"]) == ("main", 1), arguments
        assert not result["not_reproduced"] and (home / "app.conf").read_text() == "the user's own"
        assert shell(bug["command"] + "; exit $?", cwd="/").returncode == status
        if status == 42:
            assert (bug["fault"], bug["line"]) == ("exit-status-42", marked_line(SOURCE, "status"))


def test_the_variables_that_the_target_reads_are_recorded_but_no_secret(home):
    out = fuzz(home, [ADARARE, "fuzz"], home / "out", [], ["variable"],
               {"PARSER_MODE": "strict", "PARSER_TOKEN": "hush", "UNRELATED": "x"})
    record = json.loads((out / "default/.adarare_run.json").read_text())
    assert record["directory"] == str(home)
    assert record["variables"]["PARSER_MODE"] == "strict"
    assert not {"PARSER_TOKEN", "UNRELATED"} & set(record["variables"])
    assert len(triage(out, cwd="/")["bugs"]) == 1


def test_the_report_replays_with_the_campaign_s_variables(home):
    out = fuzz(home, [afl_tool("afl-fuzz")], "out", [], ["variable"],
               {"AFL_TARGET_ENV": "PARSER_MODE=1"})
    code = json.loads(run(ADARARE, "report", "--json", "--replay", out).stdout)["code"]
    [reader] = [function for function in code["functions"] if function["function"] == "is_bad"]
    assert code["source"] == "replay" and reader["covered"] > 0
