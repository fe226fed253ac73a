"""Reports skipped cases to CTest, which runs one case at a time."""

from harness.programs import BUILD

CTEST_SKIPPED = 77


def pytest_sessionfinish(session, exitstatus):
    stats = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus != 0 or "passed" in stats or "skipped" not in stats:
        return
    session.exitstatus = CTEST_SKIPPED
    with open(BUILD / "skip-reasons.txt", "a") as reasons:
        for report in stats["skipped"]:
            print(f"{report.nodeid}: {report.longrepr[2]}", file=reasons)
