"""What the commands say of a campaign that ran out of room, or whose files are without end."""

import os
import resource
import shutil

import pytest

from ensemble.ensembles import Ensemble
from harness.folders import status_json, write_ensemble
from harness.programs import ADARARE, SOURCE, run


def with_little_memory(*arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    return run(ADARARE, *arguments, check=False, preexec_fn=limit)


@pytest.mark.parametrize("keeps_rows", [False, True])
def test_a_log_with_no_line_end_is_refused_by_name(tmp_path, keeps_rows):
    shutil.copytree(SOURCE / "tests/released/afl-fuzz", tmp_path / "afl")
    write_ensemble(tmp_path / "ensemble", ["aflpp"], [{"engine": "aflpp"}])
    for name, commands in [("afl/default/.adarare_bandit.csv", ["audit"]),
                           ("ensemble/.carol_decisions.csv", ["audit", "status", "report"])]:
        if not keeps_rows:
            os.truncate(tmp_path / name, 0)
        os.truncate(tmp_path / name, 2 << 30)
        for command in commands:
            result = with_little_memory(command, tmp_path / name.split("/")[0])
            assert result.returncode != 0
            assert name in result.stdout + result.stderr
            assert "longer than the limit of 4 MiB" in result.stdout + result.stderr


def test_status_passes_over_afls_files_when_they_have_no_line_end(tmp_path):
    shutil.copytree(SOURCE / "tests/released/afl-fuzz", tmp_path / "out")
    for name in ("fuzzer_stats", "plot_data"):
        os.truncate(tmp_path / "out/default" / name, 2 << 30)
    result = with_little_memory("status", tmp_path / "out")
    assert result.returncode == 0 and "default" in result.stdout


def test_status_gives_the_error_that_stopped_an_ensemble_until_it_is_resumed(tmp_path):
    ensemble = Ensemble(tmp_path, "/bin/cat")
    options = ("--engines", ensemble.courier(), "--turn", 0.05, "-V", 0.1)
    ensemble.run(*options)
    obstacle = ensemble.out / ".carol_clock.new"
    obstacle.mkdir()
    assert ensemble.run(*options, check=False).returncode != 0
    [warning] = [each for each in status_json(ensemble.out)["warnings"] if each["kind"] == "dead"]
    assert obstacle.name in warning["message"] and "dmesg" not in warning["cure"]

    obstacle.rmdir()
    ensemble.run(*options)
    assert status_json(ensemble.out)["state"] == "finished"


def test_status_names_a_full_disk_even_after_room_is_made(tmp_path):
    if run("unshare", "-rm", "true", check=False).returncode != 0:
        pytest.skip("a private mount is not allowed here")
    ensemble = Ensemble(tmp_path, "/bin/cat")
    ensemble.out.mkdir()
    filler = ensemble.scripted("filler", '#!/bin/sh\ncat /dev/zero > "$2/junk"; sleep 600\n')
    result = run("unshare", "-rm", "sh", "-c", """
        mount -t tmpfs -o size=4m tmpfs "$0" && ! "$@" && rm "$0"/instances/*/junk &&
        "$1" status "$0"
    """, ensemble.out, *ensemble.command("--engines", filler, "-V", 60))
    assert "No space left on device" in result.stdout and "disk was full" in result.stdout
    assert "out-of-memory" not in result.stdout
