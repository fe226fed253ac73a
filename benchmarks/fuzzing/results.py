"""The result folder: experiment.json says what is compared, and trials.jsonl holds each trial."""

import json
import os
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Iterator, Optional

FORMAT = 1
KEPT = "folders"  # the fuzzers' own, under --keep


@dataclass(frozen=True)
class Trial:
    target: str
    side: str
    trial: int
    seconds: int
    edges: int
    curve: list[int]  # at even steps from 0 to `seconds`
    executions: int
    queue: int
    crashes: int
    bugs: Optional[list[str]]
    map_size: int
    cores: list[int]
    beside: list[str]
    started: str
    wall_seconds: float
    binary: str
    adarare: str
    commit: str
    bug_seconds: Optional[dict[str, float]] = None  # when each was first hit
    from_plateau: bool = False
    known_bugs: int = 0  # of those from before the plateau, how many it hit again
    stage_seconds: Optional[dict[str, float]] = None  # this and the next, of `adarare fuzz` only
    edges_by_method: Optional[dict[str, int]] = None

    @property
    def new_edges(self) -> int:
        return self.edges - self.curve[0]

    @property
    def score(self) -> int:
        """The edges that count."""
        return self.new_edges if self.from_plateau else self.edges


def differences(old: Any, new: Any, place: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted(old.keys() | new.keys()):
            yield from differences(old.get(key), new.get(key), f"{place}.{key}".lstrip("."))
    elif old is None or new is None:
        if old is not new:
            yield f"{place} is {'new' if old is None else 'missing'}"
    elif old != new:
        yield f"{place} was {old} and is now {new}"


def parse_record(text: bytes, place: object) -> dict[str, Any]:
    try:
        values = json.loads(text)
    except ValueError as error:
        sys.exit(f"{place} is damaged: {error}")
    if not isinstance(values, dict) or values.pop("format", None) != FORMAT:
        sys.exit(f"{place} is not in format {FORMAT}, the only one that this release reads")
    return values


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.experiment_file = folder / "experiment.json"
        self.trials_file = folder / "trials.jsonl"
        self.kept = folder / KEPT
        self.experiment: dict[str, Any] = {}
        self.trials: list[Trial] = []
        if self.experiment_file.exists():
            self.experiment = parse_record(self.experiment_file.read_bytes(), self.experiment_file)
        for number, line in enumerate(self._whole_lines().splitlines(), 1):
            place = f"{self.trials_file}:{number}"
            try:
                self.trials.append(Trial(**parse_record(line, place)))
            except TypeError as error:
                sys.exit(f"{place} is not a trial: {error}")
        if self.trials and not self.experiment:
            sys.exit(f"there is no {self.experiment_file}: keep it beside {self.trials_file.name}")

    def _whole_lines(self) -> bytes:
        """A kill may have cut the last line short."""
        text = self.trials_file.read_bytes() if self.trials_file.exists() else b""
        return text[:text.rfind(b"\n") + 1]

    def begin(self, experiment: dict[str, Any], snapshots: Path) -> None:
        """Refuses to mix experiments. Only the targets and the number of trials may change."""
        new = json.loads(json.dumps(experiment))
        if self.trials:
            old = self.experiment
            started = {trial.target for trial in self.trials}
            new["targets"] = {**old["targets"], **new["targets"]}
            if "plateaus" in old and "plateaus" in new:
                new["plateaus"] = {**old["plateaus"], **new["plateaus"]}

            def as_far_as_started(whole: dict[str, Any]) -> dict[str, Any]:
                return {**whole, **{key: {name: whole[key].get(name) for name in started}
                                    for key in ("targets", "plateaus") if key in whole}}

            changes = list(differences(as_far_as_started(old), as_far_as_started(new)))
            if changes:
                cure = "Give another --out, or delete that folder."
                if any(".adarare_hash was" in change for change in changes):
                    cure += f" To go on with the earlier AdaRare, give --build {snapshots}/HASH."
                sys.exit("\n  ".join([f"{self.folder} holds a different experiment:", *changes])
                         + f"\n{cure}")
            new["sides"] = old["sides"]
        self.experiment = new
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.experiment_file.with_suffix(".draft")
        draft.write_text(json.dumps({"format": FORMAT, **new}, indent=1) + "\n")
        draft.replace(self.experiment_file)
        if self.trials_file.exists():
            os.truncate(self.trials_file, len(self._whole_lines()))

    def add(self, trials: list[Trial]) -> None:
        """One write for a round, so that a resume finds all of its sides or none."""
        with open(self.trials_file, "a") as file:
            file.write("".join(
                json.dumps({"format": FORMAT, **asdict(trial)}, separators=(",", ":")) + "\n"
                for trial in trials))
            file.flush()
            os.fsync(file.fileno())
        self.trials += trials

    @property
    def sides(self) -> list[str]:
        return list(self.experiment["sides"])

    @property
    def targets(self) -> list[str]:
        return [name for name in self.experiment["targets"]
                if any(trial.target == name for trial in self.trials)]

    def of(self, target: str, side: str) -> list[Trial]:
        return sorted((trial for trial in self.trials
                       if (trial.target, trial.side) == (target, side)),
                      key=lambda trial: trial.trial)
