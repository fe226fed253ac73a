"""Forms of IR that C does not reliably produce. The comments are as in targets/probe.h."""

from pathlib import Path

from harness.points_to import assert_expectations, each_llvm, predictions

# Every LLVM reads typed pointers, so the cases are written with them.
COMMON = """
@a = internal global i8 0
@b = internal global i8 0
@c = internal global i8 0
define internal void @probe(i32 %line, i8* %pointer) {
  ret void
}
"""


@each_llvm
def test_expectations_hold(llvm, tmp_path):
    cases = sorted((Path(__file__).parent / "ir").glob("*.ll"))
    assert cases
    for case in cases:
        lines = enumerate(case.read_text().splitlines(keepends=True), 1)
        module = tmp_path / case.name
        module.write_text("".join(line.replace("LINE", str(n)) for n, line in lines) + COMMON)
        assert_expectations(case, predictions(llvm, case, module))
