"""What `adarare cluster` does without Slurm."""

import pytest

from harness.programs import ADARARE, run
from share.nodes import build

WORDS = ["a b", "it's", "$(touch pwned)", "new\nline\r", "[a,b]", "\n#SBATCH --wrap=x", "", "@@"]


@pytest.fixture
def submit(tmp_path):
    build(tmp_path / "my bin/keys", "-O1")
    return lambda *words, **keywords: run(ADARARE, "cluster", "submit", "-o", "the share", *words,
                                          cwd=tmp_path, **keywords)


def test_the_script_keeps_every_word_as_it_was(tmp_path, submit):
    script = submit("--dry-run", "--nodes", 50, "--cores", 4, "--time", "1-2", "--partition", "p",
                    "--sbatch=--mem=4G", "-m", "none", "--", "my bin/keys", *WORDS).stdout
    directives = [line[8:] for line in script.split("\n") if line.startswith("#SBATCH ")]
    assert {"--array=1-50", "--cpus-per-task=4", "--time=1560", "--partition=p", "--mem=4G",
            "--requeue"} <= set(directives)
    variables = script[:script.index("\nnode=")]
    printed = run("bash", "-c", variables + r'printf "%q\n" "$share" "${fuzz[@]}" "${target[@]}"',
                  cwd=tmp_path).stdout
    assert printed == run("bash", "-c", r'printf "%q\n" "$@"', "-", tmp_path / "the share", ADARARE,
                          "ensemble", "-V", 93300, "-j", 4, "-m", 0, "--",
                          tmp_path / "my bin/keys", *WORDS).stdout
    assert [file.name for file in tmp_path.iterdir()] == ["my bin"]


def test_time_is_read_as_slurm_reads_it(submit):
    for text, minutes in (("90", 90), ("1:30", 2), ("2:00:00", 120), ("1-0:5", 1445),
                          ("0-1:2:3", 63)):
        assert f"\n#SBATCH --time={minutes}\n" in submit("--dry-run", "--time", text,
                                                         "my bin").stdout


def test_mistakes_are_named_before_anything_is_made(tmp_path, submit):
    for status, words, options in (
            (1, "sbatch is not on PATH", ["my bin"]),
            (1, "--time is '1h'", ["--dry-run", "--time", "1h", "my bin"]),
            (1, "--time is set for you", ["--dry-run", "--sbatch=--time=5", "my bin"]),
            (1, "one long option", ["--dry-run", "--sbatch=-A x", "my bin"]),
            (1, "not printable", ["--dry-run", "--partition", "a\nb", "my bin"]),
            (1, "absent", ["--dry-run", "--", "./absent"]),
            (1, "--exchange is 0", ["--dry-run", "--exchange", 0, "my bin"]),
            (2, "either BIN or -- TARGET", [])):
        refused = submit(*options, env={"PATH": tmp_path}, check=False)
        assert refused.returncode == status and words in refused.stderr
    assert not (tmp_path / "the share").exists()
