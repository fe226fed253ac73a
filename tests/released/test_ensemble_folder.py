"""The ensemble's folder and the stored bugs that the first release wrote."""

import json
import shutil

import pytest

from ensemble.ensembles import Ensemble, table
from harness.programs import ADARARE, SOURCE, WRAPPER, run

RELEASED = SOURCE / "tests/released/ensemble-folder"
BUGS = [("SIGSEGV", "store", 10, 3), ("SIGABRT", "give_up", 8, 3)]


@pytest.fixture
def ensemble(tmp_path):
    """The folder has moved, and its target is rebuilt in another place."""
    ensemble = Ensemble(tmp_path, tmp_path / "two_bugs", seeds=[])
    shutil.copytree(RELEASED, ensemble.out)
    run(WRAPPER, "-g", "-O0", SOURCE / "tests/released/targets/two_bugs.c", "-o", *ensemble.target)
    return ensemble


def ask(command, ensemble, *more):
    return json.loads(run(ADARARE, command, "--json", ensemble.out, *more).stdout)


def summary(bugs):
    return [(bug["fault"], bug["stack"][0]["function"], bug["stack"][0]["line"], bug["count"])
            for bug in bugs]


def test_it_opens_with_its_bugs(ensemble):
    total = ask("status", ensemble)["total"]
    expected = {"run_time_sec": 2.402, "execs": 9536, "edges": 7, "corpus": 4, "crashes": 6}
    assert {name: total[name] for name in expected} == expected
    assert "every decision recomputes (9 turns)" in run(ADARARE, "audit", ensemble.out).stdout
    report = ask("report", ensemble)
    assert report["schedules"][0]["steps"] == 9
    assert summary(report["crashes"]["bugs"]) == BUGS

    stored = json.loads((RELEASED / ".adarare_bugs.json").read_text())
    again = ask("triage", ensemble, "--", *ensemble.target)
    assert summary(again["bugs"]) == BUGS
    assert [(bug["state"], len(bug["earlier_ids"])) for bug in again["bugs"]] == [("open", 1)] * 2
    assert again.keys() >= stored.keys() and again["bugs"][0].keys() >= stored["bugs"][0].keys()


def test_it_resumes_with_every_row_and_column(ensemble):
    before = ensemble.manifest()
    with ensemble.running("--engines", "aflpp,adarare", "--turn", 0.1):
        ensemble.until_turns(12)
    for name in (".carol_decisions.csv", ".carol_inputs.csv"):
        old, new = table(RELEASED / name), table(ensemble.out / name)
        assert [{column: row[column] for column in old[0]} for row in new[:len(old)]] == old
    after = ensemble.manifest()
    assert after.keys() >= before.keys() and after["seed"] == before["seed"]
    assert all(old.items() <= new.items() for old, new in zip(before["runs"], after["runs"]))
    assert len(after["runs"]) == 4 and after["runs"][3]["start_ms"] >= 2402
    # The second pattern is what the killed run had not handed in.
    for pattern in ("crashes/*", "instances/*/afl/default/crashes/*"):
        assert {file.read_bytes() for file in RELEASED.glob(pattern)} <= ensemble.stored("crashes")
    audit = run(ADARARE, "audit", ensemble.out).stdout
    assert f"every decision recomputes ({len(ensemble.turns())} turns)" in audit
    assert [bug[:3] for bug in summary(ask("report", ensemble)["crashes"]["bugs"])] == [
        bug[:3] for bug in BUGS]
