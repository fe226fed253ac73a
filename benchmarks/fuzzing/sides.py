"""The fuzzers under comparison: those described in files, and variants from the command line."""

import re
import shlex
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Mapping, Sequence

from descriptions import NAME, Table, read_description

KINDS = ("afl", "adarare", "ensemble", "libfuzzer")
COMPILERS = ("afl-clang-lto", "afl-clang-fast", "clang")


@dataclass(frozen=True)
class Family:
    """A way to build any target. Those that differ only in how they link share objects."""

    name: str
    compiler: str
    flags: tuple[str, ...]
    compile: Mapping[str, str]
    link: Mapping[str, str]
    wrapper: bool
    in_ensemble: str  # the name under which an ensemble looks for it

    @property
    def is_libfuzzer(self) -> bool:
        return self.compiler == "clang"


@dataclass(frozen=True)
class Side:
    name: str
    kind: str
    family: Family
    other_families: tuple[Family, ...] = ()
    cores: int = 1
    options: tuple[str, ...] = ()
    run: Mapping[str, str] = field(default_factory=dict)
    afl: str = ""  # folders that replace the experiment's
    adarare: str = ""

    @property
    def uses_adarare(self) -> bool:
        return self.kind in ("adarare", "ensemble") or self.family.wrapper


class Catalogue:
    """Our own fuzzers.toml, then the user's files."""

    def __init__(self, files: Sequence[Path] = ()) -> None:
        self.families: dict[str, Family] = {}
        self.fuzzers: dict[str, Side] = {}
        for file in (Path(__file__).with_name("fuzzers.toml"), *files):
            top = read_description(file)
            for name, table in top.tables("families").items():
                self.families[name] = read_family(name, table)
            for name, table in top.tables("fuzzers").items():
                self.fuzzers[name] = self._read_side(name, table)
            top.refuse_unread_keys()

    def side(self, text: str) -> Side:
        """`text` is a fuzzer's name, or NAME=FUZZER and then what differs."""
        place = f"--side {shlex.quote(text)}"
        try:
            first, *words = shlex.split(text) or [""]
        except ValueError as error:
            sys.exit(f"{place}: {error}")
        name, _, base = first.partition("=")
        if words and not base:
            sys.exit(f"{place}: a variant needs a name of its own, as in mine={first}")
        variables: dict[str, dict[str, str]] = {"run": {}, "link": {}, "compile": {}}
        folders: dict[str, str] = {}
        options: list[str] = []
        for word in words:
            if match := re.fullmatch(r"(?:(link|compile):)?([A-Z][A-Z0-9_]*)=(.*)", word):
                variables[match[1] or "run"][match[2]] = match[3]
            elif match := re.fullmatch(r"(afl|adarare):(.+)", word):
                folders[match[1]] = str(Path(match[2]).expanduser().absolute())
            elif options or word.startswith("-"):
                options.append(word)
            else:
                sys.exit(f"{place}: {word} is none of VARIABLE=value, link:VARIABLE=value, "
                         "compile:VARIABLE=value, afl:FOLDER, adarare:FOLDER or an option")
        keys: dict[str, object] = {"based_on": base or name, "options": options}
        return self._read_side(name, Table(place, {**keys, **variables, **folders}))

    def _family(self, name: str, table: Table) -> Family:
        if name not in self.families:
            table.refuse(f"there is no family '{name}'. There are {', '.join(self.families)}")
        return self.families[name]

    def _read_side(self, name: str, table: Table) -> Side:
        base = Side(name, "", self.families["plain"])
        if "based_on" in table.values:
            if (based_on := table.text("based_on")) not in self.fuzzers:
                table.refuse(f"there is no fuzzer '{based_on}'. There are "
                             f"{', '.join(self.fuzzers)}")
            base = self.fuzzers[based_on]
        family_name = table.text("family")
        family = self._family(family_name, table) if family_name else base.family
        side = Side(
            name, table.text("kind", base.kind),
            replace(family, compile={**family.compile, **table.variables("compile")},
                    link={**family.link, **table.variables("link")}),
            base.other_families + tuple(self._family(other, table)
                                        for other in table.words("other_families")),
            table.count("cores", base.cores), base.options + table.words("options"),
            {**base.run, **table.variables("run")},
            table.text("afl", base.afl), table.text("adarare", base.adarare))
        table.refuse_unread_keys()
        check(side, table)
        return side


def read_family(name: str, table: Table) -> Family:
    family = Family(name, table.text("compiler", COMPILERS[0]), table.words("flags"),
                    table.variables("compile"), table.variables("link"),
                    table.switch("wrapper", False), table.text("in_ensemble", name))
    table.refuse_unread_keys()
    if family.compiler not in COMPILERS:
        table.refuse(f"compiler must be one of {', '.join(COMPILERS)}")
    if family.wrapper and family.compiler != COMPILERS[0]:
        table.refuse(f"the wrapper links only what {COMPILERS[0]} compiled")
    return family


def check(side: Side, table: Table) -> None:
    """Refuses what would otherwise be ignored, and so be measured as no difference."""
    if not re.fullmatch(NAME, side.name):
        table.refuse("a name has letters, digits and _ . + - only")
    if side.kind not in KINDS:
        table.refuse(f"kind must be one of {', '.join(KINDS)}")
    if (side.kind == "libfuzzer") != side.family.is_libfuzzer:
        table.refuse(f"a fuzzer of kind {side.kind} cannot run the family {side.family.name}")
    if side.kind == "libfuzzer" and side.cores > 1:
        table.refuse("libFuzzer runs on one core")
    for name in side.run:
        if name.startswith("ADARARE_CS_"):
            table.refuse(f"{name} acts when the target is linked: write link:{name}=...")
        if name == "AFL_PATH":
            table.refuse("choose an AFL++ with afl:FOLDER rather than AFL_PATH")
    if not side.family.wrapper and any(name.startswith("ADARARE_") for name in side.family.link):
        table.refuse(f"the family {side.family.name} is not linked by adarare-clang-lto")
    others = [family.name for family in side.other_families]
    for wanted in re.findall(r"\{(\w+)\}", " ".join(side.options)):
        if wanted not in others:
            table.refuse(f"options has {{{wanted}}}, which is not in other_families")
