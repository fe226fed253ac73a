"""The search under ADARARE_AIM, by counts of executions under a fixed seed."""

import struct

from harness.campaigns import Campaign
from harness.programs import SOURCE, WRAPPER, run

ROOMS = SOURCE / "tests/aim/targets/rooms.c"


def line_of(name):
    return 1 + [line.endswith(f"// {name}") for line in ROOMS.read_text().splitlines()].index(True)


def test_the_effort_goes_to_the_lines_and_to_the_way_there(tmp_path):
    program, counts, aim = tmp_path / "rooms", tmp_path / "visits", tmp_path / "aim"
    run(WRAPPER, "-O1", "-g", "-fsanitize=fuzzer", ROOMS, "-o", program)
    seeds = [bytes([room]) + bytes(255) for room in range(32)]
    campaign = Campaign(tmp_path, program, seeds, {"VISITS": counts, "AFL_FAST_CAL": 1})

    def visits(lines, executions=3000, **options):
        counts.write_bytes(bytes(4096))
        aim.write_bytes(lines)
        campaign.fuzz("-s", "1", "-E", executions, env={"ADARARE_AIM": lines and aim or None},
                      **options)
        return struct.unpack("1024I", counts.read_bytes())

    def share(room, counted):
        return counted[room] / sum(counted[:32])

    plain = visits(b"")
    assert all(share(room, plain) < 0.3 for room in range(3))
    assert share(0, visits(f"rooms.c:{line_of('reached')}".encode())) > 0.4
    # The line never runs, so this is the pull of the way to it. A resume knows the seeds at once.
    as_saved_on_windows = f"# lines\r\n targets/rooms.c : {line_of('beyond')} \r\n".encode("utf-16")
    assert share(1, visits(as_saved_on_windows, 6000, resume=True)) > 0.4
    locked = visits(f"{ROOMS}:{line_of('locked')}-{line_of('locked')}\n".encode(), 1500)
    assert locked[41] == 1 and share(2, locked) > 0.4

    aim.write_text("ms.c:1-99\n")
    assert "not aimed: none of the lines has code" in campaign.fuzz(
        "-E", 1, env={"ADARARE_AIM": aim}).stderr
    for text, complaint in [("--- a/rooms.c\n", "aim:1: ADARARE_AIM takes lines such as"),
                            ("FORMAT=2\n", "Upgrade AdaRare")]:
        aim.write_text(text)
        refused = campaign.fuzz("-E", 1, env={"ADARARE_AIM": aim}, check=False)
        assert refused.returncode != 0 and complaint in refused.stderr
