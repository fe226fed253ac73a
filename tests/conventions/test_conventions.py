"""The files that an OSS-Fuzz project leaves beside a harness."""

import json
import os
import shutil
import stat
import struct
import zipfile

import pytest

from ensemble.ensembles import Ensemble
from harness.campaigns import Campaign
from harness.programs import ADARARE, SOURCE, WRAPPER, run

FUSSY = SOURCE / "tests/conventions/targets/fussy.c"
OPTIONS = """[libfuzzer]
dict = shared.dict
max_len = 12
timeout = 3
rss_limit_mb = 3000
close_fd_mask = 3
only_ascii = 1
[asan]
malloc_fill_byte = 7
symbolize = 1
[env]
fussy_key = two words
[afl]
n = 1
"""
BUILT_IN = b"0123456789abcdef"

# Reports what afl-fuzz would have been given.
STAND_IN = """#!/usr/bin/python3 -IS
import glob, json, os, sys
words = sys.argv[1:sys.argv.index("--")]
given = dict(zip(words[::2], words[1::2]))
seeds = sorted(open(name).read() for name in glob.glob(given["-i"] + "/*"))
tokens = open(given["-x"].removesuffix("@0")).read() if "-x" in given else None
print(json.dumps(dict(given, seeds=seeds, tokens=tokens, env=dict(os.environ))))
"""


def write_zip(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, contents in members:
            archive.writestr(name, contents)
    return path.read_bytes()


def contents_of(folder):
    return {file.read_bytes() for file in folder.iterdir() if file.is_file()}


@pytest.fixture
def launch(tmp_path):
    """`adarare fuzz -o out ... -- bin@2/t`, which must leave no temporary file."""
    for folder in ("bin@2", "tmp"):
        (tmp_path / folder).mkdir()
    shutil.copy("/bin/true", tmp_path / "bin@2/t")
    (tmp_path / "afl-fuzz").write_text(STAND_IN)
    (tmp_path / "afl-fuzz").chmod(0o755)

    def start(*words, fails=False, **env):
        result = run(ADARARE, "fuzz", "-o", "out", *words, "--", "bin@2/t", cwd=tmp_path,
                     env={"AFL_PATH": tmp_path, "TMPDIR": tmp_path / "tmp", **env}, check=not fails)
        assert result.returncode == fails and not os.listdir(tmp_path / "tmp")
        return result.stderr if fails else dict(json.loads(result.stdout), said=result.stderr)

    return start


def test_options_apply_unless_the_user_says_otherwise(launch, tmp_path):
    file = tmp_path / "bin@2/t.options"
    (tmp_path / "bin@2/t.dict").write_text('"t"\n')
    assert launch()["tokens"] == '"\\x74"\n'
    file.write_text(OPTIONS)
    assert "dict (there is no" in launch()["said"]
    (tmp_path / "bin@2/shared.dict").write_text('"a\t"\n')  # A raw tab would hang afl-fuzz 4.04c.
    loose = "# " + "why " * 99 + "\n" + OPTIONS.replace("\n", " \n  ").replace(" = ", ":")
    for saved in (OPTIONS.encode(), OPTIONS.replace("\n", "\r\n").encode("utf-8-sig"),
                  OPTIONS.replace("\n", "\r").encode("utf-16"), loose.encode()):
        file.write_bytes(saved)
        seen = launch()
        assert (seen["-G"], seen["-t"], seen["tokens"]) == ("12", "3000", '"\\x61\\x09"\n')
        assert seen["env"]["ASAN_OPTIONS"] == "abort_on_error=1:symbolize=0:malloc_fill_byte=7"
        assert seen["env"]["FUSSY_KEY"] == "two words" and "-m" not in seen
        assert ("t.options: [libfuzzer] only_ascii, [asan] symbolize, [afl] n, "
                "[libfuzzer] rss_limit_mb (afl-fuzz has no such limit)\n") in seen["said"]

    seen = launch("-G", 99, "-t", "50+", "-x", "bin@2/t.dict", FUSSY_KEY="mine",
                  ASAN_OPTIONS="malloc_fill_byte=8")
    assert (seen["-G"], seen["-t"], seen["tokens"]) == ("99", "50+", '"t"\n')
    assert seen["env"]["ASAN_OPTIONS"].endswith("byte=7:malloc_fill_byte=8")
    assert seen["env"]["FUSSY_KEY"] == "mine" and "max_len (-G is given)" in seen["said"]

    for text, cause in [("max_len = 1", ":1: cannot read"), ("[libfuzzer]\n\nx", ":3: cannot read"),
                        ("[libfuzzer]\nmax_len = 1k", ":2: max_len is '1k'"),
                        ("[asan]\na = " + "b" * 999, ":2: the line is too long")]:
        file.write_text(text)
        assert "t.options" + cause in launch(fails=True)


def test_where_the_seeds_come_from(launch, tmp_path):
    seeds = tmp_path / "seeds"
    seeds.mkdir()
    (seeds / "empty").touch()
    for words in ([], ["-i", seeds]):
        seen = launch(*words)
        assert seen["seeds"] == [BUILT_IN.decode()] and "from a built-in input" in seen["said"]

    link = zipfile.ZipInfo("link")
    link.create_system, link.external_attr = 3, (stat.S_IFLNK | 0o777) << 16
    names = ["a/same", "b/same", "../../up", f"{tmp_path}/absolute", "link/through", "é\n*" * 99,
             "README.txt"]
    archive = tmp_path / "bin@2/t_seed_corpus.zip"
    write_zip(archive, [(link, str(tmp_path)), ("folder/", ""), ("none", ""), (".git/x", "hidden"),
                        *((name, str(number)) for number, name in enumerate(names))])
    before = set(tmp_path.iterdir())
    for words in ([], ["-i", seeds], ["-i", archive]):
        assert launch(*words)["seeds"] == list("0123456")
    assert set(tmp_path.iterdir()) == before

    (seeds / "long").write_text("a long seed")
    seen = launch("-i", seeds)
    assert seen["-i"] == str(seeds) and "zip is not used, since -i" in seen["said"]
    (tmp_path / "bin@2/t.options").write_text("[libfuzzer]\nmax_len = random(2, 6)\n")
    assert launch("-i", seeds)["seeds"] == ["", "a long"]
    assert (seeds / "long").read_text() == "a long seed"

    write_zip(archive, [])
    assert launch()["seeds"] == ["012345"]
    (tmp_path / "out/default/queue").mkdir(parents=True)
    (tmp_path / "out/default/queue/id:000000").write_text("found")
    assert launch()["-i"] == "-" != launch("-S", "other")["-i"]


def test_a_bad_archive_is_refused(launch, tmp_path):
    archive = tmp_path / "bin@2/t_seed_corpus.zip"
    sound = write_zip(archive, [("zeros", bytes(1 << 21))])
    table = sound.index(b"PK\1\2")

    def with_field(local, central, form, value):
        changed = bytearray(sound)
        struct.pack_into(form, changed, local, value)
        struct.pack_into(form, changed, table + central, value)
        return changed

    stored = write_zip(archive, [("seed", "original")], zipfile.ZIP_STORED)
    for contents, cause in [(with_field(22, 24, "<I", 1 << 31), "it holds over 1024 MiB"),
                            (with_field(22, 24, "<I", 10), ""), (b"no archive", ""),
                            (with_field(6, 8, "<H", 1), "it is encrypted"), (sound[:table], ""),
                            (stored.replace(b"original", b"modified"), "ZIP bad CRC")]:
        archive.write_bytes(contents)
        assert f"cannot unpack {archive}: {cause}" in launch(fails=True)
    assert not (tmp_path / "out").exists()


def test_every_engine_and_a_later_triage_follow_the_files(tmp_path):
    target = tmp_path / "bin/fussy"
    (tmp_path / "bin/libfuzzer").mkdir(parents=True)
    twin = {"ADARARE_SANITIZE": None}
    run(WRAPPER, "-g", "-O1", "-fsanitize=fuzzer", FUSSY, "-o", target, env=twin)
    (tmp_path / "bin/fussy.options").write_text(OPTIONS)
    (tmp_path / "bin/shared.dict").write_text('"a token of more than twelve bytes"\n')
    write_zip(tmp_path / "bin/fussy_seed_corpus.zip", [("a", "fill" * 9), ("b", "other")])

    def check(out, corpus):
        assert max(map(len, contents_of(corpus))) == 12
        bugs = json.loads(run(ADARARE, "triage", "--json", out, env=twin).stdout)["bugs"]
        assert [bug["fault"] for bug in bugs] == ["heap-buffer-overflow"]

    alone = Campaign(tmp_path / "alone", target, [], env=twin)
    alone.fuzz_until(lambda rows: len(rows) > 5 and list(alone.instance.glob("crashes/id*")))
    check(alone.out, alone.instance / "queue")
    assert "resuming" in alone.fuzz("-E", 100).stderr

    engines = ["adarare", "aflpp"]
    if run("clang", "-fsanitize=fuzzer", FUSSY, "-o", tmp_path / "bin/libfuzzer/fussy",
           check=False).returncode == 0:
        engines.append("libfuzzer")
    ensemble = Ensemble(tmp_path, target, seeds=(), env=twin)
    with ensemble.running("--engines", ",".join(engines), "--turn", 0.2, "--scheduler", "equal"):
        ensemble.until(lambda: {turn["engine"] for turn in ensemble.turns()} == set(engines))
    check(ensemble.out, ensemble.out / "corpus")
    record = json.loads((ensemble.out / ".adarare_run.json").read_text())
    assert (record["timeout_ms"], record["memory_mb"]) == (3000, 3000)

    shutil.copy(target, tmp_path / "bin/other")
    for command in ("fuzz", "ensemble"):
        result = run(ADARARE, command, "-o", "no", "--", "bin/fussy", "bin/other", cwd=tmp_path,
                     check=False)
        assert result.returncode == 1 and "`adarare project -o OUT bin`" in result.stderr
    (tmp_path / "bin/asan").mkdir()
    shutil.copy(target, tmp_path / "bin/asan")
    result = run(ADARARE, "ensemble", "-o", "no", "--engines", "cmplog", "--", "bin/asan/fussy",
                 cwd=tmp_path, check=False)
    assert f"name {target} as the target" in result.stdout and not (tmp_path / "no").exists()


def test_an_ensemble_needs_no_seeds_and_clears_up_after_a_killed_one(tmp_path):
    left = tmp_path / "tmp/adarare-unpacked-killed"
    left.mkdir(parents=True)
    os.utime(left, (0, 0))
    ensemble = Ensemble(tmp_path, "/bin/cat", seeds=(), env={"TMPDIR": left.parent})
    for is_first in (True, False):
        with ensemble.running("--engines", ensemble.courier(), "--turn", 0.05):
            ensemble.until_turns(len(ensemble.turns()) + 1)
        assert ("from a built-in input" in ensemble.output()) == is_first
    assert ensemble.stored("corpus") == {BUILT_IN} and not os.listdir(left.parent)
