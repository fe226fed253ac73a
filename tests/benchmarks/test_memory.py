"""The instrument that watches memory. Whether memory stays flat is not tested."""

from harness.programs import BUILD, SOURCE, run


def test_each_sample_counts_windows_seeds_and_memory():
    printed = run(SOURCE / "benchmarks/overhead/memory.py", "--build", BUILD, "--seconds", 10,
                  SOURCE / "tests/e2e/targets/expression.c").stdout
    samples = [list(map(int, line.split())) for line in printed.splitlines()[2:]]
    assert [sample[0] for sample in samples] == list(range(1, 11))
    _, windows, queue, private, resident = samples[-1]
    assert windows > 0 and queue > 1
    assert 0 < private < resident
