#!/usr/bin/python3
"""Prints the CPU time and memory of the points-to analysis, on generated programs and on bitcode.

Needs a build with -DADARARE_TESTS=ON. To keep a real program's bitcode, link it with
`clang -flto -fuse-ld=lld -Wl,--save-temps`, which leaves PROGRAM.0.4.opt.bc. Peak memory includes
the module itself.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def generate(functions: int, sharing: float, llvm: int, folder: Path) -> Path:
    source = folder / f"generated-{functions}-sharing-{sharing:g}.c"
    with source.open("w") as text:
        script = HERE / "pointer_programs.py"
        subprocess.run([sys.executable, script, str(functions), str(sharing), "0"], stdout=text,
                       check=True)
    # A full optimisation of the largest would take far longer than the analysis.
    bitcode = source.with_suffix(".bc")
    subprocess.run([f"clang-{llvm}", "-w", "-O0", "-Xclang", "-disable-O0-optnone", "-c",
                    "-emit-llvm", source, "-o", bitcode], check=True)
    subprocess.run([f"opt-{llvm}", "-passes=sroa,early-cse", bitcode, "-o", bitcode], check=True)
    return bitcode


def measure(driver: Path, bitcode: Path) -> None:
    result = json.loads(subprocess.check_output([driver, "cost", bitcode]))
    andersen, flow = result["andersen"], result["flow"]
    reached = flow["precision"] if flow["complete"] else "none"
    print(f"| {bitcode.stem} | {flow['blocks']:,} | {andersen['seconds']:.2f} | "
          f"{flow['seconds']:.2f} | {flow['peak_megabytes']:,} | {reached} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bitcode", nargs="*", type=Path, help="whole programs to measure as well")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--llvm", type=int, default=14)
    parser.add_argument("--functions", type=int, nargs="*", default=[6000, 60000],
                        help="sizes of the generated programs")
    options = parser.parse_args()
    driver = options.build / f"tests/points-to/points_to_driver_llvm{options.llvm}"
    if not driver.exists():
        parser.error(f"{driver} is missing: build with -DADARARE_TESTS=ON")

    print("| Program | Blocks | andersen, s | flow, s | Peak, MB | Precision reached |")
    print("|---|---|---|---|---|---|")
    for bitcode in options.bitcode:
        measure(driver, bitcode)
    with tempfile.TemporaryDirectory() as folder:
        for functions in options.functions:
            for sharing in (0.02, 1):
                measure(driver, generate(functions, sharing, options.llvm, Path(folder)))


if __name__ == "__main__":
    main()
