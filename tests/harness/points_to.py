"""Builds programs as far as the end of link-time optimisation, and asks the analysis about them."""

import json
import re
import shutil

import pytest

from harness.programs import BUILD, SOURCE, run

TARGETS = SOURCE / "tests/points-to/targets"
PRECISIONS = ("andersen", "flow")
DRIVERS = {
    int(path.name.removeprefix("points_to_driver_llvm")): path
    for path in (BUILD / "tests/points-to").glob("points_to_driver_llvm*")
}
ASAN = "-fsanitize=address"
UBSAN = "-fsanitize=undefined"

each_llvm = pytest.mark.parametrize("llvm", sorted(DRIVERS))


def ask(llvm, *arguments):
    return json.loads(run(DRIVERS[llvm], *arguments).stdout)


def clang(llvm, *arguments, cxx=False):
    name = f"clang{'++' if cxx else ''}-{llvm}"
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    return run(name, "-w", "-fuse-ld=lld", *arguments, "-lm", "-pthread")


def link(llvm, source, folder, *flags):
    """The bitcode that the linker would hand to a pass at the end of its optimisation."""
    cxx = source.suffix == ".cpp"
    clang(llvm, source, "-o", folder / "program", "-flto", "-Wl,--save-temps", "-gline-tables-only",
          "-fno-discard-value-names", *(["-std=c++17"] if cxx else []), *flags, cxx=cxx)
    return folder / "program.0.4.opt.bc"


def predictions(llvm, source, bitcode):
    """For each precision, the names that it predicts for each line that has a probe."""
    sites = {
        f"line {number}": found[1]
        for number, line in enumerate(source.read_text().splitlines(), 1)
        if (found := re.search(r"// site (\w+)$", line))
    }
    answers = ask(llvm, "probes", bitcode)
    result = {}
    for precision in PRECISIONS:
        assert answers[precision]["precision"] == precision
        lines = result[precision] = {}
        for probe in answers[precision]["probes"]:
            names = (sites.get(name, name).removesuffix(".byval") for name in probe["names"])
            lines.setdefault(probe["key"], set()).update(names)
    return result


def assert_expectations(source, predicted):
    """Compares with the comments in the source, which targets/probe.h explains."""
    unmet = []
    expectations = [
        (number, found[1]) for number, line in enumerate(source.read_text().splitlines(), 1)
        if (found := re.search(r"(?://|;) =>(.*)", line))
    ]
    assert expectations
    for number, text in expectations:
        parts = text.split(", flow")
        for precision, part in zip(PRECISIONS, (parts[0], parts[-1])):
            wanted, got = set(part.split()), predicted[precision][number]
            if not (wanted - {"..."} <= got if "..." in wanted else wanted == got):
                unmet.append(f"{source.name}:{number}: {precision} gives {sorted(got)}")
    assert not unmet, "\n".join(unmet)


def assert_sound(llvm, bitcode, *flags, at_least):
    """Runs the program, and checks `at_least` different pointers against the predictions."""
    folder = bitcode.parent
    watched = ask(llvm, "watch", bitcode, folder / "watched.bc")
    assert not watched["fell_back"]
    sanitizers = [flag for flag in flags if flag.startswith("-fsanitize")]
    clang(llvm, "-c", TARGETS / "truth.c", "-o", folder / "truth.o",
          *(["-DWITH_ASAN"] if ASAN in flags else []))
    clang(llvm, "-c", "-fPIC", folder / "watched.bc", "-o", folder / "watched.o")
    clang(llvm, folder / "watched.o", folder / "truth.o", "-o", folder / "watched", *sanitizers,
          cxx=True)
    log = run(folder / "watched", env={"ASAN_OPTIONS": "detect_leaks=0"}).stderr

    names, sites = watched["names"], set(watched["watched"])
    wrong = [
        f"{check['place']}: flow predicts more than andersen" for check in watched["checks"]
        if not set(check["flow"]) <= set(check["andersen"])
    ]
    observations = re.findall(r"truth (\d+) (-?\d+) (-?\d+)$", log, re.MULTILINE)
    for index, inside, before in (map(int, words) for words in observations):
        check = watched["checks"][index]
        for precision in PRECISIONS:
            predicted = set(check[precision])
            # Memory that was not watched can only be an object that is not watched.
            if not (predicted & {inside, before} or (inside == -1 and predicted - sites)):
                wrong.append(f"{check['place']}: {precision} lacks "
                             f"{names[inside] if inside != -1 else 'outside memory'}")
    assert not wrong, "\n".join(wrong)
    assert len(observations) >= at_least
