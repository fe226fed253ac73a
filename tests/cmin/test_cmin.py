"""`adarare cmin`, checked against afl-showmap."""

import bisect
import json
import os
import random
import shutil
import signal
import subprocess
import zipfile

from engines.instances import wait_for
from harness.programs import ADARARE, SOURCE, WRAPPER, afl_tool, environment, run

LETTERS = SOURCE / "tests/cmin/targets/letters.c"
TWIN = {"ADARARE_SANITIZE": None}


def fill(folder, inputs):
    folder.mkdir(parents=True)
    for number, text in enumerate(inputs):
        (folder / f"id:{number:06}").write_text(text)
    return folder


def texts(folder):
    return sorted(file.read_text() for file in folder.glob("*") if file.is_file())


def state(folder):
    return {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


def features(folder, *target):
    """Each edge with each class of its hit counts."""
    maps = folder.with_name(folder.name + " maps")
    shutil.rmtree(maps, ignore_errors=True)
    run(afl_tool("afl-showmap"), "-q", "-r", "-i", folder, "-o", maps, "-t", 60_000, "--", *target)
    hits = (line.split(":") for file in maps.iterdir() for line in file.read_text().split())
    return {(edge, bisect.bisect([2, 3, 4, 8, 16, 32, 128], int(count))) for edge, count in hits}


def cmin(out, *words, env=TWIN):
    return json.loads(run(ADARARE, "cmin", "--json", "-o", out, *words, env=env).stdout)


def test_every_kind_of_target_keeps_its_features_whatever_the_threads(tmp_path):
    draw = random.Random(1)
    inputs = ["".join(draw.choices("abcde..", k=draw.randint(1, 24))) for _ in range(300)]
    corpus = fill(tmp_path / "corpus", inputs)
    for name, compiler, flag, arguments in [
            ("batches", WRAPPER, "-fsanitize=fuzzer", []),
            ("loop", afl_tool("afl-clang-lto"), "-fsanitize=fuzzer", []),
            ("main", WRAPPER, "-DWITH_MAIN", ["@@"])]:
        target = [tmp_path / name, *arguments]
        run(compiler, "-O1", flag, LETTERS, "-o", target[0])
        one, many, edges = (tmp_path / f"{name} {kind}" for kind in ("one", "many", "edges"))
        report = cmin(one, "-j", 1, "-t", 60_000, corpus, "--", *target)
        assert report == cmin(many, "-j", 3, "-t", 60_000, corpus, corpus, "--", *target) | {
            "inputs": 300, "bytes": sum(map(len, inputs))}
        assert set(texts(one)) < set(inputs) and len(texts(one)) == len(report["kept"]) < 50
        wanted = features(corpus, *target)
        assert features(one, *target) == wanted and len(wanted) > 30

        cmin(edges, "-e", "-t", 60_000, corpus, "--", *target)
        assert len(texts(edges)) < 10
        assert dict(features(edges, *target)).keys() == dict(wanted).keys()


def test_failures_are_set_apart_and_nothing_else_is_touched(tmp_path):
    target = tmp_path / "bin/letters"
    target.parent.mkdir()
    run(WRAPPER, "-O1", "-fsanitize=fuzzer", LETTERS, "-o", target, env=TWIN)
    (tmp_path / "bin/letters.options").write_text("[libfuzzer]\nmax_len = 8\n")
    sources = tmp_path / "sources"
    # The smallest input with an f fails under ASan, so the next one must be kept.
    plain = fill(sources / "plain", ["a", "aa.", "", "f..#", "f.....", "!", "b.......!"])
    fill(plain / "crashes", ["c"])
    fill(sources / "afl/default/queue", ["d", "!"])
    fill(sources / "afl/default/crashes", ["aaa#.."])
    (sources / "afl/default/fuzzer_stats").write_text("e")
    before = state(sources)

    out = tmp_path / "new/out"
    report = cmin(out, "-e", "-t", 60_000, plain, sources / "afl", "--", target)
    assert texts(out) == ["a", "b.......", "c", "d", "f....."]
    assert texts(out / ".crashes") == ["!", "aaa#..", "f..#"]
    assert [crash.get("build") for crash in report["crashes"]] == [None, "twin", "twin"]
    kept, apart = (dict(features(fill(tmp_path / name, inputs), target)).keys() for name, inputs
                   in [("kept", texts(out)), ("apart", ["aaa#..", "f..#"])])
    assert (report["cut"], report["empty"], report["edges_set_apart"]) == (1, 1, len(apart - kept))
    again = tmp_path / "again"
    again.mkdir()
    result = run(ADARARE, "cmin", "-e", "-t", 60_000, "-o", again, out, "--", target)
    assert "Kept 5 of 5 inputs" in result.stdout and len(os.listdir(again)) == 5

    project = tmp_path / "project"
    shutil.copy(target, tmp_path / "bin/other")
    for name, seed in [("letters", "ee"), ("other", "e")]:
        with zipfile.ZipFile(tmp_path / f"bin/{name}_seed_corpus.zip", "w") as archive:
            archive.writestr("seed", seed)
    command = [ADARARE, "project", "-j", "1", "--turn", "0.1", "-o", project, target.parent]
    with subprocess.Popen(command, env=environment()) as process:
        try:
            wait_for(lambda: all(list(project.glob(f"harnesses/{name}/corpus/*"))
                                 for name in ("letters", "other")))
        finally:
            process.terminate()
    for folder in (project, project / "harnesses/letters"):
        report = cmin(tmp_path / f"of {folder.name}", "-t", 200, folder, "--", target)
        assert {item["source"].split("/")[-3] for item in report["kept"]} == {"letters"}

    (tmp_path / "link").symlink_to(plain)
    for words, cause in [((out, plain, "--", target), "is not an empty folder"),
                         ((f"{plain}/", plain, "--", target), "is within the source"),
                         ((tmp_path / "link/new", plain, "--", target), "is within the source"),
                         (("no", "absent", "--", target), "cannot read"),
                         (("no", plain, "--", "/bin/cat"), "was not built for AFL++")]:
        result = run(ADARARE, "cmin", "-o", *words, check=False, cwd=tmp_path)
        assert result.returncode == 1 and cause in result.stderr
    assert state(sources) == before and not (tmp_path / "no").exists()

    slow = fill(tmp_path / "slow", ["~"])
    assert not cmin(tmp_path / "hung", "-t", 20, slow, "--", target)["kept"]
    assert texts(tmp_path / "hung/.hangs") == ["~"]
    scratch = fill(tmp_path / "scratch", [])
    env = environment(TMPDIR=scratch, HANG_SIGN=tmp_path / "sign")
    with subprocess.Popen([ADARARE, "cmin", "-t", "3600000", "-o", scratch / "out", plain, slow,
                           "--", target], env=env) as process:
        try:
            wait_for((tmp_path / "sign").exists)
            process.send_signal(signal.SIGINT)
            assert process.wait(120) == 1 and not os.listdir(scratch)
        finally:
            process.kill()
