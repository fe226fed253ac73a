"""How much sooner `adarare fuzz --diff` hits bugs that patches plant than `adarare fuzz` does."""

import argparse
import csv
import statistics
import tempfile
from pathlib import Path
from typing import Callable, Mapping, Sequence

from cache import SOURCE, Cache
from planted_target import LIBRARIES, PlantedTarget
from planting import KINDS
from toolchain import Command, progress

SIDES = ("plain", "aimed")
COLUMNS = ["target", "seed", "bug", "kind", "line", "trigger", "corpus", "cap",
           *(f"{side}_{what}" for side in SIDES for what in ("start", "fuzzing", "found"))]
# The kernel counts CPU time in hundredths, so a shorter time says nothing.
SHORTEST_SECONDS = 0.05
# A bug that both sides hit sooner than this needs no aim.
TELLING_SECONDS = 1

Row = Mapping[str, str]


def measure(options: argparse.Namespace) -> None:
    """Takes the targets in turn, so that a run that is stopped has measured each alike."""
    cache = Cache(options.cache)
    targets = [PlantedTarget(name, cache, options.build.resolve()) for name in options.targets]
    planted = [(target, *target.plant(options.seed, options.rounds)) for target in targets]
    trials = sorted(((bug.number, index) for index, (_, _, bugs) in enumerate(planted)
                     for bug in bugs))
    options.results.parent.mkdir(parents=True, exist_ok=True)
    with (open(options.results, "w", buffering=1) as file,
          tempfile.TemporaryDirectory(dir=cache.root) as scratch):
        table = csv.writer(file, lineterminator="\n")
        table.writerow(COLUMNS)
        for number, index in trials:
            target, program, bugs = planted[index]
            bug = bugs[number]
            row: list[object] = [target.target.name, options.seed, number, bug.kind, bug.line,
                                 bug.trigger, len(list(target.corpus.iterdir())), options.cap]
            if target.is_hit_by_witness(program, bug, Path(scratch, "mark")):
                for side in SIDES:
                    aim: Command = ["--diff", f"{number}.patch"] if side == "aimed" else []
                    timing = target.fuzz(program, target.corpus, Path(scratch, side), options.cap,
                                         [*aim, "-s", str(number + 1)], {"PLANTED": str(number)})
                    row += [f"{timing.start:.2f}", f"{timing.fuzzing:.2f}", int(timing.found)]
            table.writerow(row + [""] * (len(COLUMNS) - len(row)))
            progress(" ".join(map(str, row)))


def fuzzing_seconds(row: Row, side: str) -> float:
    return max(float(row[f"{side}_fuzzing"]), SHORTEST_SECONDS)


def all_seconds(row: Row, side: str) -> float:
    return float(row[f"{side}_start"]) + float(row[f"{side}_fuzzing"])


def summary_line(title: str, rows: Sequence[Row]) -> str:
    """A miss counts as the cap, so a bug that both sides miss has a ratio of 1."""
    def ratio(seconds: Callable[[Row, str], float]) -> str:
        return f"{statistics.median(seconds(r, 'plain') / seconds(r, 'aimed') for r in rows):.1f}"

    found = [str(sum(row[f"{side}_found"] == "1" for row in rows)) for side in SIDES]
    medians = [f"{statistics.median(fuzzing_seconds(row, side) for row in rows):.2f}"
               for side in SIDES]
    cells = [title, str(len(rows)), *found, *medians, ratio(fuzzing_seconds), ratio(all_seconds)]
    return f"| {' | '.join(cells)} |"


def summarise(results: Path) -> None:
    with open(results) as file:
        every = list(csv.DictReader(file))
    rows = [row for row in every if row["plain_found"]]
    print("| Bugs | Count | Found, plain | Found, aimed | Median s, plain | Median s, aimed "
          "| Median ratio | With the dry run |\n|---|---|---|---|---|---|---|---|")
    # Either side can put a bug in the second group, so the choice favours neither.
    groups = {"all": rows,
              f"{TELLING_SECONDS} s or more on either side": [
                  row for row in rows
                  if max(fuzzing_seconds(row, side) for side in SIDES) >= TELLING_SECONDS]}
    for column, values in (("kind", KINDS), ("target", tuple(LIBRARIES))):
        groups |= {value: [row for row in rows if row[column] == value] for value in values}
    for title, group in groups.items():
        if group:
            print(summary_line(title, group))
    if len(rows) < len(every):
        print(f"\n{len(every) - len(rows)} more were not tried: no known input hits them.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Example: benchmarks/diff/aiming --seed 2 results.csv")
    parser.add_argument("results", type=Path, help="the CSV file to write")
    parser.add_argument("--summary", action="store_true", help="only summarise that file")
    parser.add_argument("--targets", type=lambda text: text.split(","),
                        default="stb_image,stb_truetype",
                        help=f"among {', '.join(LIBRARIES)} (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=2, help="of the rule that plants the bugs")
    parser.add_argument("--rounds", type=int, default=4, help="bugs of each kind in each target")
    parser.add_argument("--cap", type=float, default=20, help="CPU seconds after the dry run")
    parser.add_argument("--build", type=Path, default=SOURCE / "build")
    parser.add_argument("--cache", type=Path, default=SOURCE / "build/bench-diff")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(LIBRARIES):
        parser.error(f"there is no target {unknown.pop()}: choose among {', '.join(LIBRARIES)}")
    if not options.summary:
        measure(options)
    summarise(options.results)
