"""Nodes whose finds a test dictates, and the share folder in which they meet."""

import contextlib
import json
import struct

from ensemble.ensembles import Ensemble
from harness.programs import ADARARE, SOURCE, WRAPPER, compile_once, run

TARGETS = SOURCE / "tests/share/targets"
PERIOD = 0.4


def build(program, *flags):
    program.parent.mkdir(parents=True, exist_ok=True)
    return compile_once(program, WRAPPER, "-g", "-fsanitize=fuzzer", *flags, TARGETS / "keys.c")


def build_stall(folder):
    return compile_once(folder / "stall.so", "cc", "-shared", "-fPIC", TARGETS / "stall.c")


def ask(command, folder, *options):
    return json.loads(run(ADARARE, command, "--json", folder, *options).stdout)


def states(share):
    return {row["name"]: row["state"] for row in ask("status", share)["instances"]}


def totals(share):
    total = ask("status", share)["total"]
    return total["corpus"], total["crashes"]


def is_published(share, contents):
    try:
        return any(contents in pack.read_bytes() for pack in share.glob("packs/*.pack"))
    except FileNotFoundError:
        return False


def any_pack(share):
    """A node may be compacting them."""
    while True:
        with contextlib.suppress(FileNotFoundError, StopIteration):
            return next(share.glob("packs/*.pack")).read_bytes()


def spoil(share, pack):
    """Adds five files that must be skipped, made from `pack`. Returns why, by their names."""
    def with_field(offset, form, value):
        return pack[:offset] + struct.pack(form, value) + pack[offset + struct.calcsize(form):]
    files = {"00000000000000aa-1.pack": (pack[:-1], "cut short"),
             "00000000000000aa-2.pack": (with_field(45, "B", pack[45] ^ 1), "corrupt"),
             "00000000000000aa-3.pack": (with_field(8, "<Q", 1 << 40), "over the limit"),
             "00000000000000aa-4.pack": (with_field(4, "<I", 2), "later AdaRare"),
             "notes.txt": (b"mine", "no node wrote it")}
    for name, (contents, _) in files.items():
        (share / "packs/.draft").write_bytes(contents)
        (share / "packs/.draft").rename(share / "packs" / name)
    return {name: reason for name, (_, reason) in files.items()}


def assert_each_skipped_once(reasons, output):
    for name, reason in reasons.items():
        [line] = [line for line in output.splitlines() if name in line]
        assert "skipped" in line and reason in line


class Node(Ensemble):
    def __init__(self, folder, name, target, share, **keywords):
        super().__init__(folder / name, target, seeds=[b"seed"], **keywords)
        self.name = name
        self.share = share
        self.engine = self.courier()

    def command(self, *options):
        return super().command("--share", self.share, "--exchange", PERIOD, "--node", self.name,
                               "--engines", self.engine, *options)

    def find(self, contents):
        self.post(contents)
        self.until_stored(contents)

    def until_stored(self, contents):
        self.until(lambda: contents in self.stored("corpus") | self.stored("crashes"))

    def until_said(self, words):
        self.until(lambda: words in self.output())

    def until_more_turns(self, count):
        self.until_turns(len(self.turns()) + count)
