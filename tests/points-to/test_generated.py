"""Properties that hold for any program, on random ones."""

import sys

from harness.points_to import (ASAN, DRIVERS, UBSAN, ask, assert_sound, each_llvm, link,
                               predictions)
from harness.programs import SOURCE, run


def generate(folder, seed):
    source = folder / "generated.c"
    script = SOURCE / "benchmarks/points-to/pointer_programs.py"
    source.write_text(run(sys.executable, script, 48, 0.05, seed).stdout)
    return source


@each_llvm
def test_only_predicted_pointers_are_passed(llvm, tmp_path):
    for seed, level in enumerate(["-O0", "-O0", "-O0", "-O2"]):
        bitcode = link(llvm, generate(tmp_path, 10 * llvm + seed), tmp_path, level)
        assert_sound(llvm, bitcode, at_least=10)


@each_llvm
def test_sanitizers_change_no_prediction(llvm, tmp_path):
    source = generate(tmp_path, 1)
    plain = predictions(llvm, source, link(llvm, source, tmp_path, "-O0"))
    assert plain["flow"] != plain["andersen"]
    for sanitizer in (ASAN, UBSAN):
        assert predictions(llvm, source, link(llvm, source, tmp_path, "-O0", sanitizer)) == plain


def test_answers_repeat_and_limits_are_reported(tmp_path):
    llvm = min(DRIVERS)
    bitcode = link(llvm, generate(tmp_path, 2), tmp_path, "-O0")
    full = ask(llvm, "probes", bitcode)
    assert ask(llvm, "probes", bitcode) == full
    cost = ask(llvm, "cost", bitcode)["flow"]

    # Before the second stage, while it builds SSA form, and while it solves.
    for steps in (0, cost["andersen_steps"] + 1, cost["flow_steps"] * 9 // 10):
        assert ask(llvm, "probes", bitcode, f"flow={steps}")["flow"] == full["andersen"]

    for limit in ("andersen=0", f"andersen={cost['andersen_steps'] // 2}", "bytes=1000"):
        cut_short = ask(llvm, "probes", bitcode, limit)["flow"]
        assert not cut_short["complete"]
        assert not any(probe["ids"] for probe in cut_short["probes"])
