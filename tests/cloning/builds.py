"""Builds a program with the wrapper, and looks at the result from outside."""

import json
from dataclasses import dataclass
from pathlib import Path

from harness.programs import WRAPPER, WRAPPER_CXX, afl_tool, run

TARGETS = Path(__file__).parent / "targets"
CLONING_POLICIES = ("predictive", "random", "top", "bottom", "uniform")


@dataclass
class Program:
    path: Path
    report: dict
    printed: str

    def clones(self):
        symbols = (line.split()[-1] for line in run("nm", self.path).stdout.splitlines())
        return {name for name in symbols if ".pcs." in name}

    def cloned_functions(self):
        return {name.split(".pcs.")[0] for name in self.clones()}

    def sites(self, callee):
        return [site for site in self.report["sites"] if site["callee"] == callee]

    def cloned_calls(self):
        return {(site["caller"], site["callee"]) for site in self.report["sites"] if site["cloned"]}

    def map_size(self):
        return int(run(self.path, env={"AFL_DUMP_MAP_SIZE": 1}, check=False).stdout)

    def has_the_predicted_map(self):
        """AFL++ reserves a few entries, and rounds the size up."""
        return 0 <= self.map_size() - self.report["edges_after"] <= 16

    def coverage(self, text):
        """Edge ids, with their classified hit counts, from afl-showmap."""
        run(afl_tool("afl-showmap"), "-q", "-o", self.path.with_suffix(".map"), "--", self.path,
            input=text)
        return set(self.path.with_suffix(".map").read_text().split())


def build(path, *arguments, cxx=False, env=None, **settings):
    """`policy="off"` stands for ADARARE_CS_POLICY=off."""
    report = path.with_suffix(".json")
    variables = {f"ADARARE_CS_{name.upper()}": value for name, value in settings.items()}
    result = run(WRAPPER_CXX if cxx else WRAPPER, *arguments, "-o", path,
                 env={"ADARARE_CS_REPORT": report, **variables, **(env or {})})
    return Program(path, json.loads(report.read_text()), result.stderr)


def build_plain(path, *arguments, cxx=False, env=None):
    """The same with afl-clang-lto."""
    compiler = afl_tool("afl-clang-lto++" if cxx else "afl-clang-lto")
    return Program(path, {}, run(compiler, *arguments, "-o", path, env=env).stderr)
