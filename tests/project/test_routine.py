"""The manual's walk through the routine, command by command."""

import json
import os
import re
import shutil

from harness.programs import ADARARE, SOURCE, run

PAGE = (SOURCE / "docs/routine.md").read_text()


def test_the_commands_do_what_the_page_says(tmp_path):
    project = shutil.copytree(SOURCE / "docs/examples/settings", tmp_path / "settings")
    env = {"PATH": f"{ADARARE.parent}:{os.environ['PATH']}", "ADARARE_SANITIZE": None, "SRC": None}
    blocks = iter(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL))

    def shell(block, check=True):
        return run("bash", "-ec", "exec 2>&1\n" + block.replace("-V 60", "-V 2"), env=env,
                   cwd=project, check=check)

    def repeat(block, is_done):
        """A campaign resumes, so a slow machine needs only more of the short runs."""
        for _ in range(40):
            result = shell(block, check=False)
            if is_done(result):
                return result.stdout
        raise AssertionError(result.stdout)

    def bugs(kind):
        return json.loads((project / "out/.adarare_bugs.json").read_text())[kind]

    shell(next(blocks))
    repeat(next(blocks), lambda result: result.returncode == 0 and len(
        {crash.parents[1] for crash in project.glob("out/harnesses/*/crashes/*")}) == 2)

    shell(next(blocks))
    [bug] = bugs("bugs")
    assert (bug["function"], bug["harnesses"]) == ("set_title", ["line_fuzzer", "text_fuzzer"])
    assert "heap-buffer-overflow" in (project / f"out/bugs/{bug['id']}.md").read_text()
    assert (project / f"out/bugs/inputs/{bug['id']}").read_bytes().startswith(b"title=")

    shell(next(blocks))
    assert [(each["id"], each["state"]) for each in bugs("closed")] == [(bug["id"], "fixed")]
    assert bugs("bugs") == []
    repeat(next(blocks), lambda result: result.returncode == 0 and "settings.c" in result.stdout)

    assert "settings_quote" in shell(next(blocks)).stdout
    assert "FNDA:0,settings_quote" in (project / "coverage.info").read_text()
    assert "settings_quote" in (project / "out/report.html").read_text()
    shell(next(blocks))
    assert list(project.glob("corpus/text_fuzzer/*"))

    gate = next(blocks)
    repeat(gate, lambda result: result.returncode == 0)
    assert json.loads((project / "fuzz.sarif").read_text())["runs"][0]["results"] == []
    assert next(blocks, None) is None
