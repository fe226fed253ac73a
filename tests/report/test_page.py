"""The page in a real browser. Browser.check() also fails on any script error or request."""

import json
import os
import re

from harness.browser import needs_chromium, open_browser
from harness.campaigns import at_least
from harness.folders import report_json, write_ensemble, write_instance
from harness.programs import ADARARE, run

pytestmark = needs_chromium

MARKUP = "<img src=x onerror=alert(1)>&amp;'"
FOREIGN_ELEMENTS = "main img, main script, dialog img, dialog script"


def show(browser, out):
    run(ADARARE, "report", out)
    browser.open(out / "report.html")
    assert not browser.texts(FOREIGN_ELEMENTS)


def test_a_real_campaign_fills_every_section_and_its_names_stay_text(make_gates):
    source = os.fsdecode(f'<!--<script>"{MARKUP}'.encode() + b"\xff.c")
    gates = make_gates("-DODD_NAMES", source=source)
    gates.fuzz_until(at_least(len(gates.rows()) + 14), resume=True)
    crash = min(gates.instance.glob("crashes*/id*"))
    crash.rename(crash.with_name(source))
    shown_name = f'<!--<script>"{MARKUP}\\xff.c'

    with open_browser() as browser:
        show(browser, gates.out)
        assert browser.texts("nav a") == [
            "Bugs", "Blockers", "Progress", "Controller", "Signals and models", "Code coverage"]
        assert {"Coverage", "Speed", "Which arm ran when", "What each arm earned",
                "What each stage cost and earned",
                "A6’s delegations", "Context signals", "What each model learned", "Saved crashes",
                "Where the fuzzer is stuck", "By function", "By source line",
                "What the clones added"} <= set(browser.texts("h3"))
        assert len(browser.texts(".plot")) >= 8
        assert "Permission is hereby granted" in browser.evaluate("document.body.textContent")
        assert f"</script>{MARKUP}" in browser.text("#code")
        assert shown_name in browser.text("#code") and shown_name in browser.text("#bugs")

        browser.click("#code .link")
        assert not browser.texts(FOREIGN_ELEMENTS) and browser.text("dialog h3") == shown_name

        # The page's own advice works, and what it stores is then shown.
        advice = browser.text("#bugs .notice .command")
        assert advice.startswith("adarare triage ")
        run("bash", "-c", f"{ADARARE.parent}/{advice}", cwd="/")
        stored = gates.out / ".adarare_bugs.json"
        findings = json.loads(stored.read_text())
        findings["bugs"][0]["report"] = f'</script>"{MARKUP}'
        stored.write_text(json.dumps(findings))
        show(browser, gates.out)
        (title,) = [title for title in browser.texts("#bugs h3") if title.startswith("1. ")]
        assert MARKUP in title and title.endswith(f".c:{gates.line('// crash')}")
        browser.click("#bugs summary")
        assert f'</script>"{MARKUP}' in browser.text("#bugs .report")
        assert not browser.texts("#bugs .notice")

    crash.with_name("newer").write_bytes(b"\xff")
    crashes = report_json(gates.out)["crashes"]
    assert (crashes["bug_count"], crashes["saved_count"]) == (1, 1)
    assert crashes["notices"][0]["text"].startswith("1 of the saved crashes has not been grouped")


def test_the_page_answers_to_the_mouse(make_gates):
    gates = make_gates()
    gates.fuzz_until(at_least(len(gates.rows()) + 3), resume=True)
    (gates.out / "twin").symlink_to("default")
    with open_browser() as browser:
        show(browser, gates.out)
        plots = len(browser.texts(".plot"))
        browser.evaluate("{ const choice = document.querySelector('select'); "
                         "choice.selectedIndex = 1; choice.onchange(); }")
        assert "Of twin." in browser.text("#models") and len(browser.texts(".plot")) == plots

        browser.evaluate("document.querySelector('.plot').scrollIntoView()")
        box = browser.evaluate("document.querySelector('.plot').getBoundingClientRect().toJSON()")
        for kind, across in (("Moved", 0.3), ("Pressed", 0.3), ("Moved", 0.8), ("Released", 0.8)):
            browser.call("Input.dispatchMouseEvent", type=f"mouse{kind}", button="left", buttons=1,
                         x=box["x"] + across * box["width"], y=box["y"] + 50, clickCount=1)
        starts = browser.evaluate("charts.map(chart => chart.graph.xAxisRange()[0])")
        assert len(starts) == plots and min(starts) > 0

        functions = "#code .notice + p + .card"
        browser.click(f"{functions} th button")
        names = browser.texts(f"{functions} td:first-child")
        assert names == sorted(names) and "vault" in names

        browser.click("#blockers td:nth-child(2) .link")
        assert re.search(r"hash == [12]", browser.text("dialog .current"))
        assert "// never" in browser.text("dialog div.missed")
        assert "// always" in browser.text("dialog div.covered")
        assert not browser.seen("Runtime.exceptionThrown")


def test_a_section_without_data_says_why(tmp_path):
    write_instance(tmp_path / "plain" / MARKUP, command=[f"./{MARKUP}", "</script>"])
    write_instance(tmp_path / "plain/dead", plot=[(7205, 7_205_000, 100)])
    write_instance(tmp_path / "young/default", plot=[])
    (tmp_path / "bare/crashes").mkdir(parents=True)
    engines = ["aflpp", MARKUP]
    write_ensemble(tmp_path / "busy", engines, [
        {"engine": engines[number % 2], "new_edges": number % 3, "reward": number % 3 / 2,
         "slope": number, "z_slope": number, "mean_aflpp": 0.1} for number in range(30)])
    write_ensemble(tmp_path / "one-turn", engines, [{"engine": "aflpp"}])
    write_ensemble(tmp_path / "fruitless", engines, 4 * [{"engine": "aflpp", "executions": 0}])
    write_ensemble(tmp_path / "no-turn", engines, [{"engine": "aflpp"}])
    (tmp_path / "no-turn/.carol_decisions.csv").write_text("")

    with open_browser() as browser:
        for folder, plots, phrases in [
            ("plain", 2, ["adarare fuzz -i -", "is no longer there", "dead: dead", MARKUP]),
            ("young", 0, ["after a minute", "no crashes"]),
            ("bare", 0, ["does not say which program"]),
            ("busy", 7, ["Which engine ran when", "Slope of recent rewards", MARKUP[:20]]),
            ("one-turn", 0, ["until two turns", "at least five turns"]),
            ("fruitless", 2, ["reports its executions", "Nothing was found", "Every reward was 0"]),
            ("no-turn", 0, ["No turn has finished"]),
        ]:
            show(browser, tmp_path / folder)
            assert len(browser.texts(".plot")) == plots, folder
            assert [phrase for phrase in phrases if phrase not in browser.text("main")] == []
