"""Builds a program, reads its map with `adarare inspect`, and holds it against afl-showmap."""

import json
import random
import statistics

from harness.programs import ADARARE, SOURCE, WRAPPER, WRAPPER_CXX, afl_tool, run

TARGETS = SOURCE / "tests/program-map/targets"


def inspect_json(path, *options):
    return json.loads(run(ADARARE, "inspect", path, "--json", *options).stdout)


class Mapped:
    def __init__(self, path):
        self.path = path
        self.map = inspect_json(path, "--edges")["map"]
        self.edges = {edge["id"]: edge for edge in self.map["edges"]}

    def edges_in(self, symbol):
        found = [edge for edge in self.edges.values() if edge["symbol"] == symbol]
        assert found, f"{symbol} has no edges"
        return found

    def traces(self, inputs):
        """The ids that each input covers."""
        folders = self.path.with_suffix(".inputs"), self.path.with_suffix(".traces")
        folders[0].mkdir()
        for number, data in enumerate(inputs):
            (folders[0] / str(number)).write_bytes(data)
        # Without -r, AFL++ 4.04c leaves out edges with certain hit counts.
        run(afl_tool("afl-showmap"), "-q", "-r", "-t", "5000", "-i", folders[0], "-o", folders[1],
            "--", self.path, check=False, env={"AFL_MAP_SIZE": 1 << 17})
        # Entry 0 is AFL++'s own sign of life.
        return [{int(line.split(":")[0]) for line in (folders[1] / str(number)).read_text().split()}
                - {0} for number in range(len(inputs))]

    def unexplained(self, trace):
        """What no chain of covered edges leads to from a covered entry point."""
        followers = {edge: [] for edge in trace}
        for edge in trace:
            for previous in trace.intersection(self.edges[edge]["predecessors"]):
                followers[previous].append(edge)
        left = set(trace)
        pending = [edge for edge in trace if self.edges[edge]["entry"]]
        while pending:
            edge = pending.pop()
            if edge in left:
                left.remove(edge)
                pending += followers[edge]
        return left

    def check_traces(self, inputs):
        traces = self.traces(inputs)
        for data, trace in zip(inputs, traces):
            assert trace and trace <= self.edges.keys(), data
            assert not [self.edges[edge] for edge in self.unexplained(trace)], data
        return traces

    def check_ids(self):
        """AFL++ rounds the size up to 8. The only ids it wastes are those of vector lanes."""
        ids = list(self.edges)
        assert all(self.edges[after]["choice"] for before, after in zip(ids, ids[1:])
                   if after != before + 1)
        assert 0 < self.map["map_size"] - ids[-1] <= 8

    def check_tightness(self, traces, entry_share):
        """A map of nothing but entry points, or of huge sets, would explain any trace."""
        sizes = sorted(len(edge["predecessors"]) for edge in self.edges.values())
        assert self.map["entry_edge_count"] <= entry_share * len(sizes)
        assert statistics.median(sizes) <= 5
        assert statistics.mean(sizes) <= 10
        generator = random.Random(1)
        forged = [trace | {generator.choice(sorted(self.edges.keys() - trace))} for trace in traces]
        assert statistics.mean(bool(self.unexplained(trace)) for trace in forged) >= 0.75


def build(path, *arguments, cxx=False, **variables):
    run(WRAPPER_CXX if cxx else WRAPPER, *arguments, "-o", path, env=variables)
    return Mapped(path)


def mutants(seeds, count):
    generator = random.Random(1)
    alphabet = b"".join(seeds)
    found = list(seeds)
    while len(found) < count:
        data = bytearray(generator.choice(seeds))
        for _ in range(generator.randint(1, 3)):
            place = generator.randrange(len(data))
            data[place:place + generator.randint(0, 1)] = [generator.choice(alphabet)]
        found.append(bytes(data))
    return found
