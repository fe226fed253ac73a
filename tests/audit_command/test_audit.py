"""`adarare audit` on real logs, and on what people and spreadsheets make of them."""

import csv
import io
import json
import shutil

import pytest

from ensemble.ensembles import Ensemble
from harness.campaigns import at_least, expression_campaign
from harness.programs import ADARARE, SOURCE, run

RELEASED = SOURCE / "tests/audit/released/1"


def audit(folder, *options):
    return run(ADARARE, "audit", folder, *options, check=False)


@pytest.fixture
def log(tmp_path):
    """That of a stored campaign, with two epochs and every reason."""
    shutil.copytree(RELEASED, tmp_path / "default")
    (tmp_path / "default/queue").mkdir()
    return tmp_path / "default/.adarare_bandit.csv"


def table_of(log):
    return list(csv.reader(log.read_text().splitlines()))


def saved(table, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(table)
    return text.getvalue()


def with_numbers(table, spell):
    return table[:1] + [[spell(cell) if "." in cell else cell for cell in row] for row in table[1:]]


def test_a_running_and_resumed_campaign_recomputes(tmp_path):
    campaign = expression_campaign(tmp_path)
    windows = len(campaign.fuzz_until(at_least(15)))
    with campaign.running(resume=True, env={"AFL_ADARARE_ALPHA": 2}) as process:
        campaign.wait_until(at_least(windows + 5), process)
        result = json.loads(audit(campaign.out, "--json").stdout)
    assert result["ok"] and result["logs"][0]["checked"] >= windows + 5


def test_an_ensembles_turns_recompute_and_an_altered_one_is_named(tmp_path):
    ensemble = Ensemble(tmp_path, "/bin/cat")
    with ensemble.running("--engines", ensemble.courier(), "--turn", 0.1):
        ensemble.until_turns(4)
    assert f"recomputes ({len(ensemble.turns())} turns)" in audit(ensemble.out).stdout

    decisions = ensemble.out / ".carol_decisions.csv"
    table = table_of(decisions)
    table[3][table[0].index("width_courier")] = "7"
    decisions.write_text(saved(table, delimiter=";"))
    result = audit(ensemble.out)
    assert result.returncode == 1
    assert "turn 3 differs in width_courier" in result.stdout


def test_an_altered_value_is_named_by_window_and_column(log):
    table = table_of(log)
    for column, value in (("reward", "0.123"), ("score_3", "4"), ("reason", "policy"),
                          ("dict_prob", "99"), ("next_arm", "4" if table[7][-4] != "4" else "3")):
        altered = [row.copy() for row in table]
        altered[7][table[0].index(column)] = value
        log.write_text(saved(altered))
        result = audit(log.parent)
        assert result.returncode == 1
        assert f"window 7 differs in {column}: the log has {value}, but" in result.stdout
    difference = json.loads(audit(log.parent, "--json").stdout)["logs"][0]["difference"]
    assert (difference["window"], difference["recomputed"]) == (7, table[7][-4])


def test_a_log_that_went_through_a_spreadsheet_reads_the_same(log):
    table, expected = table_of(log), audit(log.parent).stdout
    assert f"every decision recomputes ({len(table) - 1} windows)" in expected
    commas = with_numbers(table, lambda cell: cell.replace(".", ","))
    for text in ("\ufeff" + saved(table, lineterminator="\r\n"),
                 saved(table, quoting=csv.QUOTE_ALL),
                 saved(commas, delimiter=";"),
                 saved(commas),
                 saved(table, delimiter="\t"),
                 saved([row[::-1] + ["a, note"] for row in table]),
                 saved(with_numbers(table, lambda cell: f"{float(cell):.9E}")),
                 saved(table).rstrip(),
                 saved(table) + "999,2,17"):
        log.write_text(text, newline="")
        assert audit(log.parent).stdout == expected, text[:200]


def test_a_log_that_lost_something_gets_the_cause(log):
    table = table_of(log)
    for changed, cause in ((with_numbers(table, lambda cell: f"{float(cell):.4f}"), "rounded"),
                           (table[:5] + table[6:], "window 6 comes where window 5 should"),
                           (table[:1] + table[:0:-1], "sorted"),
                           (table[:1], "has no rows"),
                           ([row[:-1] for row in table], "no column named draw")):
        log.write_text(saved(changed, lineterminator="\r\n"), newline="")
        result = audit(log.parent)
        assert result.returncode == 1
        assert cause in result.stdout + result.stderr


def test_a_line_torn_inside_its_last_number_is_left_out(log):
    table = table_of(log)
    last = max(number for number, row in enumerate(table[1:], 1) if float(row[-1]) > 0.2)
    log.write_text(saved(table[:last + 1]).rsplit(",", 1)[0] + ",0.")
    assert f"every decision recomputes ({last - 1} windows)" in audit(log.parent).stdout


def test_checking_goes_on_after_a_gap_once_the_model_is_fresh(tmp_path):
    campaign = expression_campaign(tmp_path)
    lost = len(campaign.fuzz_until(at_least(3)))
    (campaign.instance / ".adarare_config.json").write_text("{")
    rows = campaign.fuzz_until(at_least(lost + 3), resume=True)
    result = audit(campaign.out)
    assert result.returncode == 1
    assert f"{len(rows) - lost} windows recompute, but {lost} cannot be checked" in result.stdout


def test_each_kind_of_choice_is_explained(log):
    rows = list(csv.DictReader(log.read_text().splitlines()))
    for column, value, words in (("reason", "warmup", "warm-up is not over"),
                                 ("reason", "revisit", "in a row brought no new bits"),
                                 ("reason", "score", "score"),
                                 ("reason", "policy", "the policy random_profile says so"),
                                 ("next_arm", "5", "which had a chance of")):
        row = next(row for row in rows if row[column] == value)
        text = audit(log.parent, "--explain", row["window"]).stdout
        assert f"A{int(row['next_arm']) + 1} runs next, because" in text
        assert f"It earned {float(row['reward']):.3f}" in text
        assert words in text
    assert f"Its last is {len(rows)}" in audit(log.parent, "--explain", 9999).stderr


def test_a_folder_without_a_log_says_how_to_get_one(log):
    log.unlink()
    (log.parent / "fuzzer_stats").touch()
    result = audit(log.parent)
    assert result.returncode == 1
    assert "`adarare fuzz` writes one" in result.stderr
