"""The program in targets/records, and what a good build of it looks like from outside."""

import shutil
import tempfile
from pathlib import Path

from harness.programs import BUILD, WRAPPER, afl_tool, run

ARCHIVER = BUILD / "bin/adarare-llvm-ar"
RECORDS = Path(__file__).parent / "targets/records"
SOURCES = ("main.c", "load.c", "parse.c", "tag.S")
OBJECTS = ("main.o", "load.o", "parse.o", "tag.o")
ANSWERS = {"hx": "header extended x\n", "h.": "header plain\n",
           "tx": "trailer extended x\n", "t.": "trailer plain\n"}


class Project:
    """A copy of the sources, with commands run inside it."""

    def __init__(self, folder):
        self.folder = shutil.copytree(RECORDS, folder, dirs_exist_ok=True)

    def __truediv__(self, name):
        return self.folder / name

    def run(self, *command, **options):
        return run(*command, cwd=self.folder, **options)

    def cc(self, *arguments, **options):
        """Runs the wrapper, which must have nothing to say."""
        result = self.run(WRAPPER, *arguments, **options)
        # AFL++ 5 tells of its own progress there.
        assert [line for line in result.stderr.splitlines() if "[+] " not in line] == []
        return result

    def link(self, *arguments, **options):
        self.cc(*arguments, "-o", "records", **options)
        return self / "records"


def compiled_project(folder, *flags):
    project = Project(folder)
    project.cc("-c", *SOURCES, *flags)
    return project


def llvm_tool(name):
    return run(WRAPPER, f"-print-prog-name={name}").stdout.strip()


def coverage(program, texts=tuple(ANSWERS)):
    """For each input, the hit counts by edge id."""
    with tempfile.TemporaryDirectory() as folder:
        inputs, maps = Path(folder, "inputs"), Path(folder, "maps")
        inputs.mkdir()
        for text in texts:
            (inputs / text).write_text(text)
        run(afl_tool("afl-showmap"), "-q", "-r", "-t", 60000, "-i", inputs, "-o", maps, "--",
            program, cwd=folder)
        return {text: dict(map(int, line.split(":")) for line in (maps / text).read_text().split())
                for text in texts}


def sees_context(program):
    """Requires edge coverage of every C file, and tells whether it also depends on the caller."""
    edges = {text: set(counts) for text, counts in coverage(program).items()}
    assert len({frozenset(each) for each in edges.values()}) == len(ANSWERS), edges
    # Both pairs take every branch once. Only a parser for each loader tells them apart.
    return edges["hx"] | edges["t."] != edges["h."] | edges["tx"]


def assert_runs(program):
    assert {text: run(program, input=text).stdout for text in ANSWERS} == ANSWERS


def assert_fuzzable(program):
    assert_runs(program)
    assert sees_context(program)
