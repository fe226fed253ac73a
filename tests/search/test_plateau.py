"""The stages for a plateau, inside real afl-fuzz. Each passes a puzzle that the rest do not."""

import pytest

from harness.campaigns import Campaign, at_least, complaints, plateau_stages, total
from harness.programs import SOURCE, WRAPPER, compile_once, run

TARGETS = SOURCE / "tests/search/targets"
STAGES = ["pursuit", "restart", "checksums", "resizing"]


def box(contents):
    return len(contents).to_bytes(2, "big") + contents + b"END!"


def campaign_for(folder, puzzle, seed, twin=False):
    target = compile_once(folder / "plateau", WRAPPER, "-O1", "-fsanitize=fuzzer",
                          f"-DPUZZLE={puzzle}", TARGETS / "plateau.c",
                          env={"ADARARE_SANITIZE": None if twin else 0})
    return Campaign(folder, target, [seed], {"ADARARE_SANITIZE": int(twin)})


def crashes(campaign):
    return list(campaign.instance.glob("crashes/id*"))


@pytest.mark.parametrize("puzzle, switch, seed", [
    ("distance", "DISTANCE", bytes(48)), ("data", "DATA", bytes(10)),
    ("index_at_end", "HEADROOM", bytes(range(20)) + bytes([57, 4, 0, 0])),
    ("greatest_length", "HEADROOM", bytes(range(20)) + bytes([57, 4, 0, 0])),
    ("checksums", "CHECKSUMS", bytes(range(64, 224, 8)) + bytes(range(12))),
    ("sizes", "SIZE_FIELDS", box(box(box(b"xxx" + bytes(5)))))],
    ids=["distance", "data", "index", "length", "checksums", "sizes"])
def test_a_stage_finds_the_bug_that_is_missed_without_it(tmp_path, puzzle, switch, seed):
    campaign = campaign_for(tmp_path, puzzle, seed, twin=switch == "HEADROOM")
    printed = campaign.printed_until(lambda _: crashes(campaign), env=plateau_stages(switch))
    assert all("twin reports" in line for line in complaints(printed))
    assert len(list(campaign.instance.glob("queue/id*"))) < 60
    without = Campaign(tmp_path / "without", campaign.target, [seed], campaign.env)
    rows = without.fuzz_until(lambda rows: total(rows, "execs") > 200_000, env=plateau_stages())
    assert not crashes(without)
    assert not any(total(rows, f"stage_{stage}_execs") for stage in STAGES)


def test_the_signals_are_followed_without_batches(tmp_path):
    campaign = campaign_for(tmp_path, "data", bytes(10))
    campaign.fuzz_until(lambda _: crashes(campaign),
                        env={**plateau_stages("DATA"), "AFL_ADARARE_BATCH": 0})
    assert "op:search-data" in crashes(campaign)[0].name


def test_the_stages_wait_until_the_edges_have_dried_up(tmp_path):
    campaign = campaign_for(tmp_path, "sizes", bytes(64))
    rows = campaign.fuzz_until(
        lambda rows: all(total(rows, f"stage_{stage}_execs") for stage in STAGES))
    assert not any(rows[0][f"stage_{stage}_execs"] for stage in STAGES)


def test_the_best_inputs_outlast_a_resume(tmp_path):
    campaign = campaign_for(tmp_path, "data", bytes(10))
    campaign.fuzz_until(lambda _: crashes(campaign), env=plateau_stages("DATA"))
    way_in = bytes(byte & 15 for byte in crashes(campaign)[0].read_bytes()[:9])

    def is_kept():
        state = (campaign.instance / ".adarare_state").read_bytes()
        return way_in in bytes(byte & 15 for byte in state)

    assert is_kept()
    campaign.fuzz_until(at_least(len(campaign.rows()) + 5), resume=True, env=plateau_stages("DATA"))
    assert is_kept()


@pytest.mark.parametrize("batches", [0, 1])
def test_a_shared_library_is_solved_and_probed(tmp_path, batches):
    (tmp_path / "gate.c").write_text(
        "#include <string.h>\n"
        "void data(const char*, size_t);\n"
        "void gate(const char* input, size_t size) {\n"
        "  unsigned word;\n"
        "  if (size < 14) return;\n"
        "  memcpy(&word, input, 4);\n"
        "  if (word * 77 + 5 == 0x12345678u * 77 + size / 4096) data(input + 4, size - 4);\n"
        "}\n")
    (tmp_path / "main.c").write_text(
        "void gate(const char*, unsigned long);\n"
        "int LLVMFuzzerTestOneInput(const char* input, unsigned long size) {\n"
        "  gate(input, size);\n"
        "  return 0;\n"
        "}\n")
    inner, outer = tmp_path / "libinner.so", tmp_path / "libouter.so"
    run(WRAPPER, "-O1", "-shared", "-fPIC", "-DLLVMFuzzerTestOneInput=unused",
        TARGETS / "plateau.c", "-o", inner)
    run(WRAPPER, "-O1", "-shared", "-fPIC", tmp_path / "gate.c", inner, "-o", outer)
    run(WRAPPER, "-O1", "-fsanitize=fuzzer", tmp_path / "main.c", outer, inner,
        "-o", tmp_path / "main")
    campaign = Campaign(tmp_path, tmp_path / "main", [b"some seed to begin with"])
    printed = campaign.printed_until(lambda _: crashes(campaign),
                                     env={**plateau_stages("DATA"), "AFL_ADARARE_BATCH": batches})
    assert not complaints(printed)
    assert list(campaign.instance.glob("queue/*op:search-solver*"))
