"""Description files, the catalogue, and a user's own engine."""

import codecs
import os
import shutil

from engines.instances import SEED, TARGETS, Driver, build, wait_for
from harness.leftovers import stat_fields
from harness.programs import BUILD, afl_tool, run

# Writes down its words and its variable, then copies each import to a find.
TOY = """#!/bin/sh
folder=$1 imports=$2
shift 2
printf '%s\\n' "$@" "$TOY_VALUE" >"$folder/out/words"
echo ready
while sleep 0.02; do
  for file in "$imports"/*; do [ -f "$file" ] && mv "$file" "$folder/out/"; done
done
"""


def toy_description(folder, *lines, script=TOY):
    program = folder / "toy fuzzer"
    program.write_text(script)
    program.chmod(0o755)
    return "\n".join([
        "FORMAT=1", "BUILD=context", "FINDS=out/*", "READY=ready", "ENV_TOY_VALUE='{timeout_s} s'",
        f'COMMAND="{program}" {{folder}} {{imports}} "two words" {{{{x}} {{arguments}}', *lines])


def write(file, contents):
    file.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return file


def test_a_users_engine_runs_however_its_file_is_saved(tmp_path):
    text = toy_description(tmp_path)
    spaced = "\n\n".join(
        f"  export {line.replace('=', ' = ', 1)} # note" for line in text.split("\n"))
    variants = [text, codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(), text.encode("utf-16"),
                spaced, text.replace("\n", ";\n")]
    arguments = ["$(false) *", "{folder}", "", "@@"]
    for number, variant in enumerate(variants):
        with Driver(tmp_path) as fuzzer:
            fuzzer.folder = tmp_path / f"instance {number}"
            fuzzer.create("/bin/true", write(tmp_path / "toy.env", variant), arguments=arguments)
            fuzzer.start(SEED)
            fuzzer.until_state("running")
            fuzzer.park()
            assert all(stat_fields(pid)[0] in "TZD" for pid in fuzzer.processes()[1:])
            words = "\n".join(["two words", "{x}", *arguments, "1 s", ""])
            assert fuzzer.collect()["finds"] == [words.encode()]
            fuzzer.start(b"an import")
            fuzzer.until(lambda _: len(os.listdir(fuzzer.folder / "out")) == 2)
            fuzzer.park()
            assert fuzzer.collect()["finds"] == [b"an import"]


def test_a_users_engine_that_ends_or_sleeps_is_reported(tmp_path):
    for script, state, words in [("echo no licence; exit 3", "dead", 'status 3, after saying "no'),
                                 ("exec sleep 600", "wedged", "made no progress")]:
        with Driver(tmp_path) as fuzzer:
            fuzzer.folder = tmp_path / state
            text = toy_description(tmp_path, script=f"#!/bin/sh\n{script}\n")
            fuzzer.create("/bin/true", write(tmp_path / "toy.env", text), timeout_ms=1,
                          patience_ms=500)
            fuzzer.start(SEED)
            status = fuzzer.until_failure()
            assert status["state"] == state and words in status["problem"]
            assert fuzzer.processes() == []


def crash_between_two_looks(fuzzer, folder, later_runs):
    # The first run waits for the first look, which comes with the start.
    script = f"""#!/bin/sh
[ -e "$1/crash" ] && {later_runs}
until [ -e "$1/go" ]; do sleep 0.01; done
echo ready
echo > "$1/crash"
"""
    text = toy_description(folder, "CRASHES=crash", script=script)
    fuzzer.create("/bin/true", write(folder / "toy.env", text))
    fuzzer.start(SEED)
    (fuzzer.folder / "go").touch()
    wait_for(lambda: (fuzzer.folder / "crash").exists() and len(fuzzer.processes()) <= 1)


def test_an_engine_that_crashes_as_soon_as_it_is_ready_has_run(tmp_path):
    with Driver(tmp_path) as fuzzer:
        crash_between_two_looks(fuzzer, tmp_path, later_runs="exec sleep 600")
        fuzzer.until_state("running")


def test_an_engine_that_crashes_as_its_turn_ends_waits_for_the_next(tmp_path):
    with Driver(tmp_path) as fuzzer:
        crash_between_two_looks(fuzzer, tmp_path, later_runs="echo ready && exec sleep 600")
        fuzzer.park()
        assert fuzzer.processes() == []
        assert fuzzer.collect()["crashes"] == [b"\n"]
        fuzzer.start()
        fuzzer.fuzz_for(0.05)
        fuzzer.park()
        assert len(fuzzer.processes()) == 2


def test_a_bad_description_names_its_line_and_the_cure(tmp_path):
    good = toy_description(tmp_path)
    cases = [
        (good + "\nFORMAT=2", "bad.env:7: this release reads FORMAT=1"),
        (good.replace("FORMAT=1", ""), "Add FORMAT=1"),
        (good + "\nCOMAND=x", "bad.env:7: there is no key COMAND. The keys are"),
        (good + "\nOPTIONS={seed}", "bad.env:7: OPTIONS cannot use {seed}. Use one of {target}"),
        (good + "\nOPTIONS={options}", "OPTIONS cannot use {options}"),
        (good + "\nSUSPEND=freeze", "Use one of library, signal, alarm"),
        (good + "\nFINDS=../*", "inside the instance's folder"),
        (good + "\nCRASHES=*/id*", "wildcards only in its last part"),
        (good + "\nCOMMAND=", "Add a line such as COMMAND="),
        (good + "\nCOMMAND={arguments}", "COMMAND must start with"),
        (good + "\nBUILD=../x", "names no family"),
        (good + "\nSTEERING=darwin", "Add SUSPEND=library"),
        (good + "\nREADY='open", "bad.env:7: the quote is not closed"),
        (good + "\nBASED_ON=bad.env", "BASED_ON leads in a circle"),
        (good + "\nBASED_ON=afl", 'bad.env:7: there is no engine "afl"'),
    ]
    with Driver(tmp_path) as driver:
        for text, words in cases:
            assert words in driver.load("/bin/true", write(tmp_path / "bad.env", text))["error"]
        assert "Rename it" in driver.load("/bin/true", write(tmp_path / "a,b.env", good))["error"]
        assert "aflpp, cmplog, darwin" in driver.load("/bin/true", "afl")["error"]
        assert "two engines are named laf" in driver.load("/bin/true", "laf", "laf")["error"]
        assert "no such program" in driver.load(tmp_path / "absent")["error"]


def test_the_catalogue_says_what_each_target_lacks(tmp_path):
    target = build(tmp_path, ["context", "libfuzzer"])
    lone = shutil.copy(target, tmp_path / "lone")
    everything = {file.stem for file in (BUILD / "share/adarare/engines").iterdir()}
    with Driver(tmp_path) as driver:
        def runnable(program):
            catalogue = driver.load(program)
            assert {*catalogue["engines"], *catalogue["left_out"]} == everything
            return set(catalogue["engines"]) - {"radamsa"}

        assert runnable(lone) == {"adarare", "aflpp", "darwin", "mopt"}
        assert runnable(target) == {"adarare", "aflpp", "darwin", "mopt", "libfuzzer"}
        assert runnable(target.parent / "libfuzzer/target") == {"libfuzzer"}
        assert runnable("/bin/true") == set()
        reason = driver.load(lone)["left_out"]["cmplog"]
        assert f"no cmplog build at {tmp_path}/cmplog/lone; `adarare build` makes one" in reason


def test_a_lone_binary_reads_its_input_from_a_file(tmp_path):
    target = tmp_path / "reader"
    run(afl_tool("afl-clang-lto"), "-O0", TARGETS / "file_reader.c", "-o", target)
    based = write(tmp_path / "exploit.env", "FORMAT=1\nBASED_ON=aflpp\nOPTIONS=-p exploit\n")
    with Driver(tmp_path).create(target, based, arguments=["@@"]) as fuzzer:
        fuzzer.start(SEED)
        fuzzer.until(lambda _: len(fuzzer.queue()) >= 3)
        fuzzer.park()
        assert len(fuzzer.collect()["finds"]) >= 2
        assert "-p exploit" in (fuzzer.folder / "afl/default/fuzzer_stats").read_text()
