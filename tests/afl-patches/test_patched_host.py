"""A real patched afl-fuzz, steered by targets/recorder.c and watched by targets/witness.c."""

import io
import itertools
import os
import shutil
import sys
from pathlib import Path

import pytest

from harness.hosts import needs_patched_afl
from harness.programs import BUILD, afl_tool, run

pytestmark = needs_patched_afl

RECORDER = BUILD / "tests/librecorder.so"
PLAIN = BUILD / "tests/librecorder_without_attach.so"
BROKEN = BUILD / "tests/librecorder_without_status.so"
TIMED_OUT, CRASHED, REPLAY = 1, 2, 4
FAVORED, FUZZED, IN_ORDER = 1, 2, 4
TOKEN = b"\xf1\xe2\xd3\xc4\xb5\xa6"
SEED = b"A" * 12


def witnessed(path):
    log = io.BytesIO(path.read_bytes() if path.exists() else b"")
    while size := log.read(4):
        yield log.read(int.from_bytes(size, sys.byteorder))


class Campaign:
    """What one run of afl-fuzz left: the target's inputs, and the library's calls."""

    def __init__(self, folder, result):
        self.output = result.stdout + result.stderr
        self.folder = folder
        self.inputs = list(witnessed(folder / "inputs"))
        self.events = [(name, *map(int, numbers))
                       for name, *numbers in map(str.split, self.lines("calls"))]
        self.stats = {key.strip(): value.strip() for key, _, value in
                      (line.partition(":") for line in self.lines("out/default/fuzzer_stats"))}

    def lines(self, name):
        path = self.folder / name
        return path.read_text().splitlines() if path.exists() else []

    def calls(self, name):
        return [event[1:] for event in self.events if event[0] == name]

    def totals(self):
        [totals] = self.calls("totals")
        return dict(zip(("queued", "active", "favored", "inputs", "steps", "tokens"), totals))

    def runs(self):
        """(input, flags, edges) of every execution."""
        return [(data, *call) for data, call in zip(self.inputs, self.calls("run"), strict=True)]

    def mutants(self):
        """The inputs of the havoc stage."""
        names = [event[0] for event in self.events]
        planned = [before == "havoc" for before, name in itertools.pairwise(names) if name == "run"]
        return list(itertools.compress(self.inputs, planned))


@pytest.fixture
def build(tmp_path):
    def build(name="target", *flags, compiler="afl-clang-fast", **env):
        run(afl_tool(compiler), "-O0", "-fno-builtin", *flags, "-o", tmp_path / name,
            Path(__file__).with_name("targets") / "witness.c", env=env)
        return tmp_path / name
    return build


@pytest.fixture
def fuzz(tmp_path):
    numbers = itertools.count()
    has_frameshift = b"AFL_FRAMESHIFT_DISABLE" in afl_tool("afl-fuzz").read_bytes()

    def fuzz(target, *options, execs=3000, files=None, env=None, check=True, **answers):
        folder = tmp_path / str(next(numbers))
        for name, content in {"in/left": SEED, **(files or {})}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        settings = {
            "AFL_CUSTOM_MUTATOR_LIBRARY": RECORDER, "AFL_NO_AFFINITY": 1, "AFL_NO_UI": 1,
            "AFL_SKIP_CPUFREQ": 1, "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": 1,
            "AFL_DISABLE_TRIM": 1, "AFL_FRAMESHIFT_DISABLE": 1 if has_frameshift else None,
            "RECORDER_LOG": folder / "calls", "WITNESS_LOG": folder / "inputs",
            **{f"RECORDER_{name.upper()}": value for name, value in answers.items()}, **(env or {})}
        return Campaign(folder, run(
            afl_tool("afl-fuzz"), "-i", "in", "-o", "out", "-s", 1, "-E", execs, "-z", *options,
            "--", target, cwd=folder, env=settings, check=check))
    return fuzz


def dictionary(*tokens):
    return {f"tokens/{number}": token for number, token in enumerate(tokens)}


def test_a_library_that_declines_or_changes_nothing_leaves_the_inputs_alone(build, fuzz):
    # AFL++ draws a seed for each mutator, so the baseline is a mutator that knows no hooks.
    target = build()
    plain, declined, neutral = (
        fuzz(target, "-x", "tokens", files=dictionary(TOKEN), **how)
        for how in ({"env": {"AFL_CUSTOM_MUTATOR_LIBRARY": PLAIN}}, {"version": 0}, {}))
    assert len(set(plain.inputs[:3000])) > 1000
    assert plain.inputs[:3000] == declined.inputs[:3000] == neutral.inputs[:3000]
    assert set(declined.events) == {("attach", 2), ("fuzz",)}
    assert "adarare_arm" not in plain.stats and "adarare_arm" not in declined.stats
    assert neutral.totals()["steps"] == sum(steps for steps, _ in neutral.calls("havoc"))
    assert neutral.totals()["tokens"] > 0


def test_attaches_within_a_chain_and_names_a_broken_library(build, fuzz):
    target = build()
    chained = fuzz(target, execs=100, status="A6>A3",
                   env={"AFL_CUSTOM_MUTATOR_LIBRARY": f"{PLAIN};{RECORDER};{BROKEN}"})
    assert chained.calls("attach") == [(2,)]
    assert chained.stats["adarare_arm"] == "A6>A3"
    refused = fuzz(target, check=False, env={"AFL_CUSTOM_MUTATOR_LIBRARY": BROKEN})
    assert f"{BROKEN} accepted" in refused.output and not refused.inputs


def test_every_execution_is_reported_with_its_flags(build, fuzz):
    peer, foreign = b"from a peer", b"from another fuzzer"
    campaign = fuzz(
        build("target", "-DFAULTS"), "-M", "default", "-F", "foreign", "-t", 100, "-x", "tokens",
        execs=120, steps=1, share=0.5, energy=0.1,
        env={"AFL_IMPORT_FIRST": 1, "AFL_HANG_TMOUT": 200},
        files={"out/peer/queue/id:000000": peer, "foreign/input": foreign,
               **dictionary(b"CRASH and then", b"STALL and then")})
    runs = campaign.runs()
    assert runs[0][:2] == (SEED, REPLAY)
    for imported in (peer, foreign):
        assert {flags for data, flags, _ in runs if data == imported} == {REPLAY}
    assert {flags for data, flags, _ in runs if data.startswith(b"CRASH")} == {CRASHED}
    assert {flags for data, flags, _ in runs if data.startswith(b"STALL")} == {
        TIMED_OUT, TIMED_OUT | REPLAY}
    assert sum(not flags & REPLAY for _, flags, _ in runs) == campaign.totals()["inputs"]
    assert all(edges > 0 for _, _, edges in runs)


def test_the_librarys_own_executions_count_and_end_the_run_at_once(build, fuzz):
    # Left to itself, afl-fuzz would check -E only as a stage starts or ends, at such a speed.
    each = 1_000_000
    campaign = fuzz(build(), execs=700 * each, executions=each)
    runs, total = len(campaign.calls("run")), campaign.stats["execs_done"]
    assert runs in (700, 701)  # it may start one more before it acts on the check
    assert int(total) // each == runs and int(total) % each in (700, 701)
    assert total in campaign.lines("out/default/plot_data")[-1].split(", ")


def test_a_library_of_version_1_is_attached_and_adds_no_executions(build, fuzz):
    campaign = fuzz(build(), execs=100, version=1, executions=1000)
    assert 100 <= int(campaign.stats["execs_done"]) <= len(campaign.calls("run"))


def test_sanitizer_runs_have_no_map(build, fuzz):
    campaign = fuzz(build("target", "-DTWO_PATHS"), "-w", build("sand", AFL_LLVM_ONLY_FSRV=1))
    without_map = sum(edges < 0 for _, _, edges in campaign.runs())
    assert without_map == int(campaign.stats["total_execs"]) > 0


def test_cmplog_runs_report_their_sites(build, fuzz):
    campaign = fuzz(build("target", "-DCOMPARISONS"), "-c",
                    build("cmplog", "-DCOMPARISONS", AFL_LLVM_CMPLOG=1))
    reports = campaign.calls("comparisons")
    assert len(reports) == sum(edges < 0 for _, _, edges in campaign.runs()) >= 2
    first_run = {site: rest for site, *rest in campaign.calls("site")[:reports[0][0]]}
    assert [3, 0x50 - 0x41] in first_run.values()  # the number
    assert [8, ord("z") - ord("A")] in first_run.values()  # the string, with its terminator
    assert [3, 0x4100] in first_run.values()  # the one whose count of hits wraps to 0
    second_run = campaign.calls("site")[reports[0][0]:][:reports[1][0]]
    assert {site for site, _, _ in second_run} == first_run.keys()


def test_the_token_share_is_what_the_target_sees(build, fuzz):
    plain = build()
    sources = [
        (plain, ["-x", "tokens"], dictionary(TOKEN), TOKEN),
        (plain, ["-x", "tokens"], dictionary(TOKEN * 4), TOKEN),  # too long to overwrite with
        (plain, [], {"in/.state/auto_extras/auto_000000": TOKEN}, TOKEN),
    ]
    for (target, options, files, token), share in itertools.product(sources, (0, 0.45, 1)):
        # afl-fuzz runs an input again if a pause of the machine makes it time out.
        campaign = fuzz(target, "-t", 5000, *options, files=files, steps=1, share=share)
        mutants = campaign.mutants()
        with_token = sum(token in mutant for mutant in mutants)
        assert with_token / len(mutants) == pytest.approx(share, abs=0.03 if 0 < share < 1 else 0)
        assert campaign.totals() == {"queued": 1, "active": 1, "favored": 1, "tokens": with_token,
                                     "inputs": len(mutants), "steps": len(mutants)}
    assert fuzz(plain, share=1).totals()["tokens"] == 0


def test_tokens_that_lto_found_count_too(build, fuzz):
    campaign = fuzz(build("target", "-DCOMPARISONS", compiler="afl-clang-lto"), steps=1, share=1)
    assert campaign.totals()["tokens"] == campaign.totals()["steps"]
    assert sum(b"AAAAAAAz" in mutant for mutant in campaign.mutants()) > 500


def test_the_plan_sets_the_stacking(build, fuzz):
    # The longest mutant is one in which every step inserted the token.
    target, token = build(), TOKEN * 4
    for steps in (1, 3):
        campaign = fuzz(target, "-x", "tokens", files=dictionary(token), steps=steps, share=1)
        assert max(map(len, campaign.mutants())) == len(SEED) + steps * len(token)


def test_weights_decide_the_turns_and_can_be_changed(build, fuzz):
    target = build("target", "-DTWO_PATHS")
    for schedule in ("explore", "rare"):
        campaign = fuzz(target, "-p", schedule, files={"in/right": b"B" * 12}, execs=2000,
                        weight=1e6, swap=100, energy=1e-6)
        turns = [is_left for _, is_left in campaign.calls("energy")]
        assert set(turns[20:100]) == {True} and set(turns[100:]) == {False}
        assert campaign.calls("weight")[-1][0] == FAVORED | FUZZED


def test_energy_scales_every_turn_without_compounding(build, fuzz):
    def turn_lengths(campaign):
        """The lengths of the custom mutator stage and the havoc stage, in each whole turn."""
        names = " ".join(event[0] for event in campaign.events)
        return {(turn.count("fuzz"), turn.count("havoc")) for turn in names.split("energy")[1:-1]}

    target = build()
    for options, order in (([], 0), (["-Z"], IN_ORDER)):
        usual = fuzz(target, *options)
        assert [flags for flags, _ in usual.calls("energy")[:2]] == [
            FAVORED | order, FAVORED | FUZZED | order]
        [lengths] = turn_lengths(usual)
        # AFL++'s own floor is 12 inputs, and its cap on the score 64 times the usual.
        for factor in (0.02, 3, 80):
            scaled = fuzz(target, *options, energy=factor, execs=int(3 * lengths[1] * factor) + 50)
            assert turn_lengths(scaled) == {tuple(round(length * factor) for length in lengths)}


def test_only_our_variables_escape_the_warning(build, fuzz, tmp_path):
    target = build()
    names = {"AFL_BANDIT": 1, "AFL_BANDIT_WINDOW_MS": 50, "AFL_ADARARE_MODE": "", "AFL_OTHER": 1}
    output = fuzz(target, execs=100, env=names).output
    assert output.count("environment variable:") == 1 and "variable: AFL_OTHER" in output

    showmap = shutil.which("afl-showmap", path=afl_tool("afl-fuzz").parent)
    if showmap:
        result = run(showmap, "-o", tmp_path / "map", target,
                     env={**names, "WITNESS_LOG": os.devnull})
        assert (result.stdout + result.stderr).count("environment variable:") == 1
