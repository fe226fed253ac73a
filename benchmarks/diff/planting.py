"""The rule that chooses where bugs go and what sets them off. It never sees a trial.

A site is a statement that assigns an integer to a variable. A survey notes the values at each site,
first on the corpus that trials start from, and then on what more fuzzing without an aim added. A
bug needs something that only the second shows, so it can be hit, and the start does not hit it.
"""

import random
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Sequence

ASSIGNMENT = re.compile(r"\s+(?:(?:unsigned )?(?!else|return|static|do)\w+ +)?"
                        r"([a-z_]\w*(?:(?:->|\.)\w+)*) *[-+|]?= [^;{}\\]*;\s*(?://.*)?")

# The first two are at lines that the starting corpus does not run.
KINDS = ("reach", "reach+equal", "equal", "bound", "hidden")


@dataclass(frozen=True)
class Bug:
    number: int
    kind: str
    line: int  # of the assignment in the original, from 1
    variable: str
    trigger: int
    witness: int  # the index of an input that hits it

    def statement(self) -> str:
        value = f"(long long)({self.variable})"
        armed = f"planted_is_armed[{self.number}]"
        if self.kind == "hidden":
            return f"if ({armed}) planted_bug_if_equal({self.number}, {value}, {self.trigger}LL);"
        test = {"reach": "", "bound": f" && {value} > {self.trigger}LL"}.get(
            self.kind, f" && {value} == {self.trigger}LL")
        return f"if ({armed}{test}) planted_bug({self.number});"


def find_sites(lines: Sequence[str]) -> list[tuple[int, str]]:
    """Lines and variables. The statement before must have ended, or this may be an if's body."""
    sites = []
    previous = ""
    for number, line in enumerate(lines, 1):
        found = ASSIGNMENT.fullmatch(line)
        is_in_for = re.search(r"\bfor\b", previous) and previous.endswith(";")
        if found and previous.endswith((";", "{", "}")) and not is_in_for:
            sites.append((number, found[1]))
        previous = re.sub(r"//.*|/\*.*?\*/", "", line).strip() or previous
    return sites


def with_survey(lines: Sequence[str], sites: Sequence[tuple[int, str]]) -> list[str]:
    return with_insertions(lines, {line: f"SURVEY({index}, {variable});"
                                   for index, (line, variable) in enumerate(sites)})


def with_insertions(lines: Sequence[str], after: dict[int, str]) -> list[str]:
    return [each for number, line in enumerate(lines, 1)
            for each in ([line, after[number]] if number in after else [line])]


def choose_bugs(sites: Sequence[tuple[int, str]], survey: str, first_inputs: int, seed: str,
                rounds: int) -> list[Bug]:
    """One bug of each kind in each round, each at a site drawn evenly from those that allow it."""
    early: dict[int, list[int]] = defaultdict(list)
    late: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for row in survey.splitlines():
        index, site, value = map(int, row.split())
        if index < first_inputs:
            early[site].append(value)
        else:
            late[site].append((value, index))

    def triggers(kind: str, site: int) -> list[tuple[int, int]]:
        if bool(early[site]) == kind.startswith("reach"):
            return []
        if kind != "bound":
            return late[site]
        bound = max(early[site])
        return [(bound, index) for value, index in late[site] if value > bound]

    chance = random.Random(seed)
    free = sorted(late)
    bugs: list[Bug] = []
    for kind in KINDS * rounds:
        fitting = [site for site in free if triggers(kind, site)]
        if fitting:
            site = chance.choice(fitting)
            free.remove(site)
            bugs.append(Bug(len(bugs), kind, *sites[site], *chance.choice(triggers(kind, site))))
    return bugs


def patch_for(bug: Bug, bugs: Sequence[Bug], name: str) -> str:
    """It adds the bug's line to a file that has the others, and has no context."""
    before = bug.line + sum(other.line < bug.line for other in bugs)
    return f"--- a/{name}\n+++ b/{name}\n@@ -{before},0 +{before + 1} @@\n+{bug.statement()}\n"
