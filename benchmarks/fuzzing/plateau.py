"""A folder with a corpus for each target on which every side has stalled."""

import json
import shutil
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Iterable, Sequence

from binaries import Binary
from results import FORMAT, Trial, parse_record
from toolchain import run

# A side has stalled when a whole trial adds no more than this share of the edges.
STALL = 0.002


@dataclass
class History:
    target: str  # its hash, so that a corpus is never taken for another build's
    seconds: list[int] = field(default_factory=list)  # of each round
    gains: list[dict[str, int]] = field(default_factory=list)  # each round's new edges, by side
    edges: int = 0  # before the last round
    bugs: list[str] = field(default_factory=list)

    def has_stalled(self, sides: Iterable[str], seconds: int) -> bool:
        return bool(self.gains) and self.seconds[-1] >= seconds and all(
            self.gains[-1].get(side, self.edges) <= STALL * self.edges for side in sides)


class Plateau:
    """One target's part. Each round has a corpus of its own, so a kill spoils none."""

    def __init__(self, folder: Path, name: str, digest: str) -> None:
        self.folder = folder.absolute() / name
        self.file = self.folder / "plateau.json"
        self.history = History(digest)
        if self.file.exists():
            try:
                self.history = History(**parse_record(self.file.read_bytes(), self.file))
            except TypeError as error:
                sys.exit(f"{self.file} is damaged: {error}")
        if self.history.target != digest:
            sys.exit(f"{self.folder} is of another version of {name}: delete it, and stall again")

    @property
    def corpus(self) -> Path:
        return self.folder / f"corpus-{len(self.history.gains)}"

    def grow(self, trials: Sequence[Trial], sources: Sequence[Path], plain: Binary) -> None:
        """Keeps the least of `sources` that covers as much."""
        earlier = self.corpus
        self.history.seconds.append(trials[0].seconds)
        self.history.gains.append({
            trial.side: max(each.new_edges for each in trials if each.side == trial.side)
            for trial in trials})
        self.history.edges = trials[0].curve[0]
        self.history.bugs = sorted({*self.history.bugs,
                                    *(bug for trial in trials for bug in trial.bugs or [])})
        self.folder.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(self.corpus, ignore_errors=True)
        run([plain.adarare / "bin/adarare", "cmin", "-o", self.corpus,
             "-t", str(plain.target.described.timeout_ms), *sources,
             "--", plain.path, *plain.target.arguments], self.folder, plain.afl.variables)
        for failures in (entry for entry in self.corpus.iterdir() if entry.is_dir()):
            shutil.rmtree(failures)
        draft = self.file.with_suffix(".draft")
        draft.write_text(json.dumps({"format": FORMAT, **asdict(self.history)}, indent=1) + "\n")
        draft.replace(self.file)
        shutil.rmtree(earlier, ignore_errors=True)
