import shutil
from pathlib import Path

import pytest

from harness.campaigns import Campaign
from harness.programs import WRAPPER, run

GATES = Path(__file__).parent / "targets/gates.c"


class Gates(Campaign):
    """A campaign on targets/gates.c, started with relative paths in a folder of its own."""

    def __init__(self, folder, *flags, source="gates.c"):
        super().__init__(folder, folder / "gates", [b"0123"])
        self.folder = folder
        self.source = shutil.copy(GATES, folder / source)
        self.compile(*flags)

    def compile(self, *flags, output="gates", **env):
        run(WRAPPER, "-O0", "-g", *flags, self.source.name, "-o", output, cwd=self.folder,
            env={"AFL_DONT_OPTIMIZE": 1, **env})

    def fuzz_for(self, executions, **options):
        command = self.command("-E", executions, **options)[:-1]
        relative = [word.name if word in (self.seeds, self.out) else word for word in command]
        run(*relative, "./gates", "@@", cwd=self.folder, env=self.env)

    def line(self, comment):
        lines = GATES.read_text().splitlines()
        return next(number for number, text in enumerate(lines, 1) if comment in text)


@pytest.fixture
def make_gates(tmp_path):
    def make(*flags, **options):
        gates = Gates(tmp_path / "work", *flags, **options)
        gates.fuzz_for(1500)
        return gates

    return make
