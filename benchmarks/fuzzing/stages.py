"""Which of AdaRare's stages had the time, and whose finds were first to cover each new edge.

That shows a weak stage in far fewer trials than switching it off would. It cannot show that another
stage would have found the same edge later, or that a find built on another stage's.
"""

import csv
import re
from collections import Counter
from pathlib import Path
from typing import Iterable, Mapping

# These stages name their finds after themselves, pursuit after a signal, and havoc after operators.
NAMED_STAGES = ("afl", "solver", "calibration", "restart", "checksums", "resizing")
SIGNALS = ("distance", "data", "headroom")


def method_of(find: Path) -> str:
    """`afl` for all that the library did not make."""
    named = re.search(r",op:search-([a-z]+)", find.name)
    return named[1] if named else "afl"


def stage_of(method: str) -> str:
    return method if method in NAMED_STAGES else "pursuit" if method in SIGNALS else "havoc"


def stage_seconds(logs: Iterable[Path]) -> dict[str, float]:
    """Summed over audit logs."""
    milliseconds: Counter[str] = Counter()
    for log in logs:
        for row in csv.DictReader(log.read_text().splitlines()):
            for column, value in row.items():
                if named := re.fullmatch(r"stage_([a-z]+)_ms", column):
                    milliseconds[named[1]] += round(float(value))
    return {stage: total / 1000 for stage, total in milliseconds.items()}


def shares(records: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """Each key's share of a record, averaged over the records that are not all 0.

    A sum would be ruled by the one run in which a find opened a large part of the program.
    """
    counted = [record for record in records if any(record.values())]
    return {key: sum(record.get(key, 0) / sum(record.values()) for record in counted) / len(counted)
            for key in sorted({key for record in counted for key in record})}
