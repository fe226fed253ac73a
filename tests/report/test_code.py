"""Coverage of the target's code, and where the report gets it from."""

import os
import shutil
from pathlib import Path

from harness.campaigns import Campaign
from harness.folders import report_json
from harness.programs import ADARARE, WRAPPER, run


def coverage(code):
    return {function["function"]: function["covered"] for function in code["functions"]}


def test_functions_lines_clones_and_blockers(make_gates):
    gates = make_gates()
    code = report_json(gates.out)["code"]
    assert (code["source"], code["notices"]) == ("recorded", [])
    functions = {function["function"]: function for function in code["functions"]}
    assert (functions["vault"]["covered"], functions["cellar"]["covered"]) == (0, 0)
    assert functions["digest"]["covered"] == functions["digest"]["edges"]
    assert sum(coverage(code).values()) == code["covered"]

    (file,) = code["files"]
    lines = {line: (edges, covered) for line, edges, covered in file["lines"]}
    assert lines[gates.line("// never")][1] == 0
    assert lines[gates.line("// always")][1] == lines[gates.line("// always")][0]

    # afl-fuzz also counts entry 0, which is no edge.
    clones = code["clones"]
    assert int(gates.stats()["edges_found"]) - clones["covered_ids"] in (0, 1)
    assert clones["covered_ids"] > clones["covered"] == code["covered"]
    assert ("shared", "main") in [(each["function"], each["caller"]) for each in clones["list"]]

    # Two branches lead to the vault, and only one is credited with it.
    first, second, *rest = code["blockers"]
    assert (first["functions"][0], second["functions"][0]) == ("vault", "cellar")
    assert first["edges"] - functions["vault"]["edges"] in (0, 1)
    assert first["missed"]["line"] in (gates.line("hash == 1"), gates.line("hash == 2"))
    assert second["missed"]["line"] == gates.line("hash == 3")
    # The loop's head has no id, and follows a covered edge, but the loop is still one blocker.
    loop = range(gates.line("hash == 4") + 1, gates.line("// crash"))
    assert rest[0]["missed"]["line"] in loop
    assert rest[0]["edges"] == sum(lines[line][0] for line in loop if line in lines)
    assert not [blocker for blocker in rest if "vault" in blocker["functions"]]


def test_copies_of_one_branch_are_one_blocker(tmp_path):
    source = Path(__file__).parent / "targets/helper.c"
    run(WRAPPER, "-O0", "-g", source, "-o", tmp_path / "helper", env={"AFL_DONT_OPTIMIZE": 1})
    campaign = Campaign(tmp_path, tmp_path / "helper", [b"0123"])
    campaign.fuzz("-E", 100)
    lines = source.read_text().splitlines()
    assert [(lines[row["missed"]["line"] - 1].split("// ")[1], row["copies"], row["edges"])
            for row in report_json(campaign.out)["code"]["blockers"]] == [
        ("grows", 4, 4), ("own", 1, 1)]


def test_a_replay_gives_the_target_its_variables(make_gates, tmp_path):
    gates = make_gates()
    witness = tmp_path / "two words"
    replayed = report_json(gates.out, "--replay", env={"AFL_TARGET_ENV": f"WITNESS='{witness}'"})
    assert witness.exists() and replayed["code"]["source"] == "replay"


def test_a_replay_quotes_a_target_that_does_not_start(make_gates):
    gates = make_gates()
    (gates.folder / "empty.c").touch()
    run("clang", "-shared", "empty.c", "-o", "libgone.so", cwd=gates.folder)
    gates.compile("-Wl,--no-as-needed", "-L.", "-lgone")
    result = run(ADARARE, "report", gates.out, "--replay", check=False)
    assert result.returncode == 1 and "libgone.so: cannot open" in result.stderr


def test_a_replay_works_with_temporary_files_in_dev_shm(make_gates):
    gates = make_gates()
    replayed = report_json(gates.out, "--replay", env={"TMPDIR": "/dev/shm"})["code"]
    assert coverage(replayed) == coverage(report_json(gates.out)["code"])


def test_a_program_is_run_only_when_asked_for(make_gates, tmp_path):
    gates = make_gates()
    witness = tmp_path / "ran"

    def code_of(out, *options, runs):
        code = report_json(out, *options, env={"WITNESS": witness}, cwd="/")["code"]
        assert witness.exists() == runs == (code["source"] == "replay")
        witness.unlink(missing_ok=True)
        return code

    def advice(code):
        assert code["source"] is None
        (notice,) = code["notices"]
        return f"{notice['text']} {notice['command']}"

    expected = coverage(code_of(gates.out, runs=False))
    assert coverage(code_of(gates.out, "--replay", runs=True)) == expected
    assert coverage(code_of(gates.out, "--", gates.target, "@@", runs=False)) == expected

    # The whole tree is moved, and then the target alone.
    moved = shutil.copytree(gates.folder, tmp_path / "moved")
    assert code_of(moved / "out", runs=False)["program"] == str(moved / "gates")
    elsewhere = (moved / "gates").rename(tmp_path / "renamed")
    assert f"adarare report {moved}/out -- TARGET @@" in advice(code_of(moved / "out", runs=False))
    assert coverage(code_of(moved / "out", "--", elsewhere, "@@", runs=False)) == expected

    # As after a fast resume, and then with no record at all.
    (gates.instance / "fuzz_bitmap").unlink()
    assert coverage(code_of(gates.out, runs=False)) == expected
    (gates.instance / ".adarare_state").rename(tmp_path / "checkpoint")
    assert "no record" in advice(code_of(gates.out, runs=False))
    (tmp_path / "checkpoint").rename(gates.instance / ".adarare_state")

    # As after a kill, when the bitmap lags.
    (gates.instance / "fuzz_bitmap").write_bytes(b"\0" + b"\xff" * 63)
    assert "may be missing" in code_of(gates.out, runs=False)["notices"][0]["text"]
    assert coverage(code_of(gates.out, "--", gates.target, "@@", runs=True)) == expected

    # With other ids, and a map of over 64 KiB.
    gates.compile(ADARARE_CS_POLICY="off", AFL_LLVM_LTO_STARTID=70000)
    assert "rebuilt" in advice(code_of(gates.out, runs=False))
    assert coverage(code_of(gates.out, "--replay", runs=True)) == expected
    without_file = code_of(gates.out, "--", gates.target, runs=True)
    assert "standard input" in without_file["notices"][0]["text"]
    assert "no program map" in advice(code_of(gates.out, "--", "/bin/true", runs=False))
    result = run(ADARARE, "report", gates.out, "--", tmp_path / "absent", check=False)
    assert result.returncode == 1 and "not a program" in result.stderr


def test_only_the_targets_source_gets_into_the_page(make_gates, tmp_path):
    gates = make_gates()

    def has_source(*options):
        return "// always" in run(ADARARE, "report", gates.out, "-o", "-", *options).stdout

    assert has_source() and not has_source("--no-source")
    (tmp_path / "tree").mkdir()
    moved = gates.source.rename(tmp_path / "tree/gates.c")
    assert not has_source() and has_source("--source", moved.parent)
    gates.source.symlink_to(moved.rename(tmp_path / "private-key"))
    assert not has_source()

    (tmp_path / "link").symlink_to("page.html")
    run(ADARARE, "report", gates.out, "-o", tmp_path / "link")
    assert (tmp_path / "page.html").read_text().startswith("<!DOCTYPE html>")
    result = run(ADARARE, "report", gates.out, "-o", tmp_path / "absent/page.html", check=False)
    assert result.returncode == 1 and "-o FILE" in result.stderr
    assert not [name for name in os.listdir(gates.out) if name != "default"]


def test_a_real_ensemble_is_read_from_its_own_records(make_gates):
    gates = make_gates()
    (gates.folder / "plain").mkdir()
    gates.compile(output="plain/gates", ADARARE_CS_POLICY="off")
    out = gates.folder / "ensemble"
    while not (out.exists() and report_json(out)["schedules"]):
        run(ADARARE, "ensemble", "-j", "1", "--engines", "adarare,aflpp", "--turn", "1", "-V", "2",
            "-i", gates.seeds, "-o", out, "--", gates.target, "@@")
    recorded, replayed = report_json(out), report_json(out, "--replay")["code"]
    code, status = recorded["code"], recorded["status"]
    assert (status["state"], code["source"]) == ("finished", "recorded")
    assert status["total"]["edges"] == code["covered"]
    assert coverage(code) == coverage(replayed)
    assert replayed["clones"]["covered_ids"] > replayed["covered"]
    assert recorded["histories"][0]["corpus"][-1] == len(list(out.glob("corpus/*")))
    assert status["total"]["crashes"] == len(list(out.glob("crashes/*")))

    # As after a rebuild and a resume that has not loaded yet.
    os.utime(out / ".carol_edges.csv", (1, 1))
    assert not code["notices"]
    assert "--replay" in str(report_json(out)["code"]["notices"])
