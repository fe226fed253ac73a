"""One view of a project's bugs, in the gate and in `adarare triage`."""

import json
import shutil
from pathlib import Path

from gate.reports import gate
from harness.programs import ADARARE, afl_tool, run
from triage.crashes import triage

# The optimiser merges the two calls of abort(), so only the message tells the place. That has the
# program's name and the source's folder in it.
LIBRARY = """#include <err.h>
#include <stdlib.h>
#define REQUIRE(x) if (!(x)) warnx("%s: not %s", __FILE__, #x), abort()
__attribute__((noinline)) void parse(const unsigned char* data) {
  if (!getenv("STRICT")) return;
  REQUIRE(data[0] != 'p');
  REQUIRE(!getenv("NEVER_SET"));
}
"""
HARNESS = """#include <stdlib.h>
void parse(const unsigned char* data);
int LLVMFuzzerTestOneInput(const unsigned char* data, size_t size) {
  if (size == 0) return 0;
  parse(data);
  if (data[0] == 'o') abort();
  return 0;
}
"""
# Too short for every harness to have a turn, so the replay must find the bugs.
PROJECT = ("-o", "out", "-i", "seeds", "-j", 1, "-V", 0.01, "bin")


def checkout(folder):
    """The harnesses a and b have files alike in name and text. sub/a2 is a copy of a, and it alone
    lacks the variable that the library's bug needs."""
    for name in (".git", "a", "b", "bin/sub", "seeds/a", "seeds/b", "seeds/sub/a2"):
        (folder / name).mkdir(parents=True)
    (folder / "library.c").write_text(LIBRARY)
    for name in "ab":
        (folder / name / "fuzz.c").write_text(HARNESS)
        run(afl_tool("afl-clang-lto"), "-g", "-O2", "-fsanitize=fuzzer", f"{name}/fuzz.c",
            folder / "library.c", "-o", f"bin/{name}", cwd=folder)
        (folder / f"bin/{name}.options").write_text("[env]\nSTRICT = 1\n")
    shutil.copy(folder / "bin/a", folder / "bin/sub/a2")
    for name in ("a", "b", "sub/a2"):
        for seed in ("fine", "parse", "own"):
            (folder / "seeds" / name / seed).write_text(seed)
    return folder


def reach(bugs):
    return sorted((bug["function"], *bug["harnesses"]) for bug in bugs)


def test_a_bug_is_one_across_harnesses_and_checkouts(tmp_path):
    here = checkout(tmp_path / "here")
    out = here / "out"
    found = gate(here, "project", "--json", *PROJECT, status=3)
    assert isinstance(json.loads(found.stdout), dict) and len(found.results) == 3
    assert [found.cases[name] for name in ("a", "b", "sub/a2")] == ["failure"] * 3
    bugs = triage(out)["bugs"]
    assert reach(bugs) == [("LLVMFuzzerTestOneInput", "a", "sub/a2"),
                           ("LLVMFuzzerTestOneInput", "b"), ("parse", "a", "b")]
    [shared] = [bug for bug in bugs if bug["function"] == "parse"]
    assert "`a`, `b`" in Path(shared["markdown"]).read_text()
    assert len(list(out.rglob("*.md"))) == 3 and len(list(out.rglob(".adarare_bugs.json"))) == 1

    # The baseline holds in another checkout, whose folder has no stored bugs.
    there = checkout(tmp_path / "else/there")
    run(ADARARE, "triage", out, "--baseline", there / "accepted.txt", "--accept")
    run(ADARARE, "project", "--junit", "out/r.xml", *PROJECT, cwd=there)
    accepted = gate(there, "triage", "out", "--baseline", "accepted.txt", status=0)
    assert [result["baselineState"] for result in accepted.results] == ["unchanged"] * 3

    # b is removed, and the others are fixed.
    (here / "bin/b").unlink()
    (here / "fixed.c").write_text("int LLVMFuzzerTestOneInput(char* data, long n) { return 0; }")
    run(afl_tool("afl-clang-lto"), "-fsanitize=fuzzer", "fixed.c", "-o", "bin/a", cwd=here)
    partly = triage(out)
    assert reach(partly["bugs"])[0] == ("LLVMFuzzerTestOneInput", "b") and not partly["closed"]
    assert ("LLVMFuzzerTestOneInput", "sub/a2") in reach(partly["bugs"])
    shutil.copy(here / "bin/a", here / "bin/sub/a2")
    left = triage(out)
    assert [bug["state"] for bug in left["closed"]] == ["fixed"] and len(left["bugs"]) == 2
    assert all(bug["doubt"].startswith("Not checked on b") for bug in left["bugs"])
    assert reach(triage(out, "--", there / "bin", status=3)["bugs"]) == reach(bugs)

    shutil.rmtree(here / "bin")
    assert gate(here, "triage", "out", status=1).cases["b"] == "skipped"

    # One harness that does not start is enough, and so is a folder without harnesses.
    for name in ("a", "b", "sub/a2"):
        (there / "seeds" / name / "own").unlink()
    (there / "dies.c").write_text("#include <stdlib.h>\nint LLVMFuzzerInitialize() { exit(1); }")
    run(afl_tool("afl-clang-lto"), "-fsanitize=fuzzer", "dies.c", here / "fixed.c", "-o", "bin/c",
        cwd=there)
    broken = gate(there, "project", "--baseline", "accepted.txt", *PROJECT, status=1)
    assert broken.cases["c"] == "error" and "failure" not in broken.cases.values()
    assert gate(there, "project", "-o", "out", "seeds", status=1).cases == {"(set-up)": "error"}
