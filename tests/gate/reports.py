"""Runs a gated command, and reads the two reports that it wrote."""

import json
from types import SimpleNamespace
from xml.etree import ElementTree

from harness.programs import ADARARE, run

NO_EXECUTIONS = "the fuzzing made no executions"


def read_sarif(file):
    """The run in a log, which must have all that GitHub requires."""
    log = json.loads(file.read_text())
    [only] = log["runs"]
    assert log["version"] == "2.1.0" and only["tool"]["driver"]["name"] == "AdaRare"
    rules = {rule["id"]: rule for rule in only["tool"]["driver"]["rules"]}
    for result in only["results"]:
        rule = rules[result["ruleId"]]
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
        assert result["partialFingerprints"]["primaryLocationLineHash"]
        assert not place(result)[0].startswith(("/", "..")) and place(result)[1] >= 1
    return only


def place(result):
    where = result["locations"][0]["physicalLocation"]
    return where["artifactLocation"]["uri"], where["region"]["startLine"]


def read_junit(file):
    """What each case came to, by name."""
    [suite] = ElementTree.parse(file).getroot()
    cases = {case.get("name"): next((part.tag for part in case if part.tag != "system-out"), "pass")
             for case in suite.iter("testcase")}
    for count, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        assert int(suite.get(count)) == list(cases.values()).count(tag)
    return cases


def gate(folder, command, *words, status, flag=("--fail-on-new-bug",), **env):
    result = run(ADARARE, command, *flag, "--sarif", "reports/r.sarif", "--junit", "reports/r.xml",
                 *words, cwd=folder, check=False, env={"AFL_NO_AFFINITY": 1, "AFL_NO_UI": 1, **env})
    assert result.returncode == status, result.stdout + result.stderr
    sarif = read_sarif(folder / "reports/r.sarif")
    return SimpleNamespace(said=result.stderr, stdout=result.stdout, results=sarif["results"],
                           is_sound=sarif["invocations"][0]["executionSuccessful"],
                           cases=read_junit(folder / "reports/r.xml"))
