"""The commands of the two example pipelines, run as their services would run them."""

import os
import shutil

import pytest
import yaml

from gate.reports import NO_EXECUTIONS, place, read_junit, read_sarif
from harness.programs import ADARARE, SOURCE, run

EXAMPLES = SOURCE / "docs/examples"
SCRIPT = """$CC $CFLAGS $LIB_FUZZING_ENGINE parse.c -o $OUT/parse
python3 -m zipfile -c $OUT/parse_seed_corpus.zip seeds/*
"""
HARNESS = """#include <stddef.h>
int LLVMFuzzerTestOneInput(const unsigned char* data, size_t size) {
  static volatile int sink;
  if (size > 1 && data[0] == 'v') sink = 1 << (data[1] & 15);
  return 0;
}
"""


def github_job():
    job = yaml.safe_load((EXAMPLES / "github-actions.yml").read_text())["jobs"]["fuzz"]
    steps = {step.get("name") or step["uses"].split("@")[0]: step for step in job["steps"]}
    save = steps["actions/cache/save"]
    assert save["if"].startswith("always()") and "pull_request" in job["env"]["BASE"]
    assert steps["actions/cache/restore"]["with"]["path"] == save["with"]["path"]
    _, build, fuzz, tidy = (step["run"] for step in job["steps"] if "run" in step)
    return (build, fuzz, tidy, "BASE", save["with"]["path"],
            steps["actions/upload-artifact"]["with"]["path"],
            steps["github/codeql-action/upload-sarif"]["with"]["sarif_file"])


def gitlab_job():
    job = yaml.safe_load((EXAMPLES / "gitlab-ci.yml").read_text())["fuzz"]
    assert job["cache"]["when"] == job["artifacts"]["when"] == "always"
    return (*job["script"], *job["after_script"], "CI_MERGE_REQUEST_DIFF_BASE_SHA",
            *job["cache"]["paths"], *job["artifacts"]["paths"],
            job["artifacts"]["reports"]["junit"])


@pytest.mark.parametrize("read_job", [github_job, gitlab_job])
def test_a_planted_bug_fails_the_job_and_fails_it_again_from_the_cache(tmp_path, read_job):
    build, fuzz, tidy, base_variable, cache, artifact, report = read_job()
    folder = tmp_path / "checkout"
    (folder / "seeds").mkdir(parents=True)
    for name, text in (("build.sh", SCRIPT), ("parse.c", HARNESS), ("seeds/one", "v?"),
                       ("accepted-bugs.txt", "")):
        (folder / name).write_text(text)

    def shell(line, check=True, **env):
        return run("bash", "-eo", "pipefail", "-c", line, cwd=folder, check=check,
                   env={"PATH": f"{ADARARE.parent}:{os.environ['PATH']}", "SRC": None,
                        "AFL_NO_AFFINITY": 1, base_variable: None, **env})

    def run_job(seconds, **env):
        """Only the cache outlasts a job."""
        shutil.rmtree(folder / cache, ignore_errors=True)
        if (tmp_path / "cache").exists():
            shutil.move(tmp_path / "cache", folder / cache)
        result = shell(fuzz, check=False, FUZZ_SECONDS=seconds, **env)
        shell(tidy)
        shutil.copytree(folder / cache, tmp_path / "cache")
        return result

    commit = "git -c user.name=t -c user.email=t@localhost -c commit.gpgsign=false commit -qam t"
    base = shell(f"git init -q && git add . && {commit} && git rev-parse HEAD").stdout.strip()
    shell(build)
    # A busy machine may not get as far as fuzzing in that time.
    for seconds in (1, 4, 16, 64):
        passed = run_job(seconds)
        if NO_EXECUTIONS not in passed.stderr:
            break
    assert passed.returncode == 0, passed.stdout + passed.stderr

    # The seeds go, so the bug is found in the cached corpus.
    (folder / "parse.c").write_text(HARNESS.replace("& 15", "& 63"))
    shell(f"{commit} && {build} && rm bin/parse_seed_corpus.zip")
    for _ in range(2):
        failed = run_job(0.01, **{base_variable: base})
        assert failed.returncode == 3 and "--diff" in failed.stderr, failed.stderr
        if report.endswith(".sarif"):
            assert {place(each) for each in read_sarif(folder / report)["results"]} == {
                ("parse.c", 4)}
        else:
            assert read_junit(folder / report)["parse"] == "failure"
    assert "fails on the reproducer" in failed.stderr
    names = [file.name for file in (folder / artifact).rglob("*")]
    assert any(name.endswith(".md") for name in names) and ":" not in "".join(names)
