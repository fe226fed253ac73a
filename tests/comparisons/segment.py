"""Plays the fuzzer's part, from the formats in docs/comparisons.md alone."""

import ctypes
import struct
from collections import namedtuple

from harness.programs import run

KINDS = ["equal", "less", "less_or_equal", "switch", "memory", "string"]
ROLES = ["test", "index", "table", "amount"]
WATCHED, NEW_ENTRY = 255, 2**64 - 1
GAUGE, GAUGES_AT = struct.Struct("<QIBB2x"), 2**22 // 8
BYTES_RECORD, BYTES_CAPACITY = struct.Struct("<IHH32s32s"), 2048
INTEGER_RECORD, INTEGER_CAPACITY = struct.Struct("<IIQQ"), 32768
BYTES_AT = 8
INTEGERS_AT = BYTES_AT + BYTES_CAPACITY * BYTES_RECORD.size
ARMED_AT = INTEGERS_AT + INTEGER_CAPACITY * INTEGER_RECORD.size

Site = namedtuple("Site", "kind width signed constant cases role", defaults=["test"])
Record = namedtuple("Record", "number site left right")

LIBC = ctypes.CDLL(None, use_errno=True)
LIBC.shmat.restype = ctypes.c_void_p


def table_offset(program):
    """Where the table starts in the file, or -1."""
    return program.read_bytes().find(b"ADCM\3\0\0\0")


def read_table(program):
    data, at = program.read_bytes(), table_offset(program)
    assert at >= 0
    key, size, count = struct.unpack_from("<QII", data, at + 8)
    at += 24
    sites = []
    for _ in range(count):
        kind, width, flags = data[at:at + 3]
        at += 3
        cases, role = [], ROLES[flags >> 3]
        at += 8 * (role == "table")
        if KINDS[kind] == "switch":
            start, at = at + 4, at + 4 + width * struct.unpack_from("<I", data, at)[0]
            cases = [int.from_bytes(data[i:i + width], "little") for i in range(start, at, width)]
        sites.append(Site(KINDS[kind], width, bool(flags & 1), bool(flags & 2), cases, role))
    return key, size, sites


def share(size):
    """The id, the address and the bytes of a new segment."""
    identifier = LIBC.shmget(0, ctypes.c_size_t(size), 0o1600)
    assert identifier >= 0
    address = LIBC.shmat(identifier, None, 0)
    LIBC.shmctl(identifier, 0, None)
    return identifier, address, memoryview((ctypes.c_ubyte * size).from_address(address)).cast("B")


class Segment:
    def __init__(self, program):
        self.program = program
        key, size, self.sites = read_table(program)
        identifier, address, self.memory = share(size)
        self.addresses = [address]
        self.variable = f"ADARARE_INTERNAL_COMPARISONS_{key:016x}"
        self.env = {self.variable: identifier}
        self.armed = self.memory[ARMED_AT:ARMED_AT + len(self.sites)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for address in self.addresses:
            LIBC.shmdt(ctypes.c_void_p(address))

    def arm_all(self, times=WATCHED - 1, probes=False):
        """Either the tests, or the probes."""
        self.armed[:] = bytes(times * ((site.role != "test") == probes) for site in self.sites)

    def gauge(self, tests=False):
        identifier, address, gauges = share(GAUGES_AT + GAUGE.size * len(self.sites))
        self.addresses.append(address)
        self.env["ADARARE_INTERNAL_GAUGES"] = identifier
        for number, site in enumerate(self.sites):
            scale = {"test": int(tests), "table": 3}.get(site.role, 2)
            GAUGE.pack_into(gauges, GAUGES_AT + GAUGE.size * number, 2**64 - 1, 0, scale, 0)

    def counts(self):
        return struct.unpack_from("<II", self.memory)

    def set_counts(self, integers, strings):
        struct.pack_into("<II", self.memory, 0, integers, strings)

    def run(self, *arguments, **options):
        return run(self.program, *arguments, env=self.env, **options).stdout

    def _rows(self):
        return INTEGER_RECORD.iter_unpack(
            self.memory[INTEGERS_AT:][:self.counts()[0] * INTEGER_RECORD.size])

    def integers(self):
        return [Record(site, self.sites[site], left, right)
                for site, is_gain, left, right in self._rows() if not is_gain]

    def gains(self):
        return [left for _, is_gain, left, _ in self._rows() if is_gain]

    def strings(self):
        rows = BYTES_RECORD.iter_unpack(
            self.memory[BYTES_AT:][:self.counts()[1] * BYTES_RECORD.size])
        return [Record(site, self.sites[site], left[:left_size], right[:right_size])
                for site, left_size, right_size, left, right in rows]
