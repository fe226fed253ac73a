"""Keeps one case's leftovers from the next, and reports to CTest, which runs a file at a time."""

import os

import pytest

from harness.leftovers import ignore_present_segments, kill_whatever_runs_from

CTEST_SKIPPED = 77


@pytest.fixture(autouse=True)
def no_leftovers(tmp_path):
    """As it stops, afl-fuzz 4.04c now and then leaves a stopped copy of the target."""
    ignore_present_segments()
    yield
    kill_whatever_runs_from(tmp_path)


def pytest_sessionfinish(session, exitstatus):
    if not (record := os.environ.get("ADARARE_TEST_OUTCOMES")):
        return
    stats = session.config.pluginmanager.get_plugin("terminalreporter").stats
    lines = [f"{outcome}\t{report.nodeid}\t{report.longrepr[2] if report.skipped else ''}\n"
             for outcome in ("passed", "failed", "error", "skipped")
             for report in stats.get(outcome, [])]
    with open(record, "ab", buffering=0) as outcomes:
        outcomes.write("".join(lines).encode())
    if exitstatus == 0 and "passed" not in stats and "skipped" in stats:
        session.exitstatus = CTEST_SKIPPED
