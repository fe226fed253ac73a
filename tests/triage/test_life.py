"""A bug from its report to its fix, on a harness with a twin."""

import json
import re
import shutil
from pathlib import Path

from harness.programs import ADARARE, WRAPPER, run
from triage.crashes import TARGETS, folder_with, marked_line, places, shell, triage

SOURCE = TARGETS / "records.c"
STORE = "*(volatile uint32_t*)(block + 8) = 1;"


def with_twin(folder):
    run(WRAPPER, "-g", "-O1", "-fsanitize=fuzzer", SOURCE, "-o", folder / "records",
        env={"ADARARE_SANITIZE": 1})
    return folder / "records"


def with_asan(folder, edit=lambda text: text):
    (folder / "records.c").write_text(edit(SOURCE.read_text()))
    run("clang", "-g", "-O0", "-fsanitize=address,fuzzer", "records.c", "-o", "records", cwd=folder)
    return folder / "records"


def test_the_twin_gives_a_report_that_an_ordinary_build_bears_out(tmp_path):
    out = folder_with(tmp_path, b"s" + b"." * 300 + b"`%\\'" * 9, b"u..", b"p", b"i")
    (tmp_path / "tmp").mkdir()
    result = triage(out, "--", with_twin(tmp_path), env={"TMPDIR": tmp_path / "tmp"})
    assert places(result)[:3] == [
        ("heap-buffer-overflow", "store", marked_line(SOURCE, "store"), 1),
        ("heap-use-after-free", "reuse", marked_line(SOURCE, "reuse"), 1),
        ("heap-buffer-overflow", "LLVMFuzzerTestOneInput", marked_line(SOURCE, "past"), 1)]
    store, reuse, past, false = result["bugs"]
    assert [bug["severity"] for bug in result["bugs"]] == ["high", "high", "medium", "unknown"]
    assert [bug["only_instrumented"] for bug in result["bugs"]] == [False, False, False, True]
    assert "only in the instrumented build" in Path(false["markdown"]).read_text()
    assert store["access"] == {"kind": "WRITE", "size": 4} and store["build"] == "twin"
    assert Path(store["minimized"]).read_bytes() == b"s`" and store["is_minimal"]
    assert [reuse[stack][0]["line"] for stack in ("allocated_stack", "freed_stack")] == [
        marked_line(SOURCE, "allocate"), marked_line(SOURCE, "release")]
    assert past["report"].split("\n\n")[0].count("LLVMFuzzerTestOneInput") == 1
    replayed = shell(store["command"])
    assert replayed.returncode == 3 and "WRITE of size 4" in replayed.stdout

    markdown = Path(store["markdown"]).read_text()
    assert str(tmp_path / "tmp") not in json.dumps(result) + markdown
    assert "clang -g -O1 -fsanitize=address,fuzzer" in markdown and "````text\n" in markdown
    upstream = tmp_path / "upstream"
    upstream.mkdir()
    target = with_asan(upstream, lambda text: text.replace("  block =", "\n\n  block ="))
    recipe = re.search(r"`+sh\n(.*?)\n`+\n", markdown, re.DOTALL)[1]
    assert "WRITE of size 4" in shell(recipe, cwd=upstream).stderr
    # The ids owe nothing to the build, the lines or the earlier triage.
    replayed = run(ADARARE, "replay", "--json", out / "default/crashes", "--", target, check=False)
    assert [each["bug"] for each in json.loads(replayed.stdout)["inputs"]] == [
        store["id"], reuse["id"], past["id"], None]


def test_each_known_bug_is_open_fixed_changed_or_back(tmp_path):
    out = folder_with(tmp_path, b"s`", b"s`.", b"s`..", b"u")

    def states(edit, status):
        result = triage(out, "--timeout", 1, "--minimize", 0, "--", with_asan(tmp_path, edit),
                        status=status)
        assert not result["not_reproduced"]
        return result, {bug["id"]: bug["state"] for bug in result["bugs"] + result["closed"]}

    first, _ = states(lambda text: text, 0)
    store, reuse = (bug["id"] for bug in first["bugs"])
    _, edited = states(lambda text: text.replace("block + 8", "block + 12"), 0)
    assert edited == {store: "open", reuse: "open"}

    result, botched = states(lambda text: text.replace(STORE, "while (size == 3) ++sink;"), 3)
    assert botched == {store: "changed", reuse: "open"}
    assert result["known_inputs"] == {"same": 1, "fixed": 2, "hang": 1, "elsewhere": 0}
    assert result["closed"][0]["became"] == [result["hangs"][0]["id"]]
    hang = result["hangs"][0]["id"]

    _, fixed = states(lambda text: text.replace(STORE, ";"), 0)
    assert fixed == {store: "fixed", reuse: "open", hang: "fixed"}
    shown = run(ADARARE, "triage", out, "--", "true").stdout
    assert "Not checked: it needs AddressSanitizer" in shown and "3 fixed" in shown

    # A fresh campaign in the folder loses the crashes, but not the bugs.
    shutil.rmtree(out / "default/crashes")
    _, back = states(lambda text: text, 3)
    assert back == {store: "back", reuse: "open", hang: "fixed"}
    crashes = json.loads(run(ADARARE, "report", "--json", "--no-source", out).stdout)["crashes"]
    assert (crashes["bug_count"], crashes["closed_count"]) == (2, 1)
    assert "block" not in json.dumps(crashes["bugs"]).replace("a block", "")


def test_replay_judges_files_and_folders(tmp_path):
    (tmp_path / "all/deeper").mkdir(parents=True)
    for name, text in {"all/a b": "fine", "all/deeper/c": "crash", "all/.hidden": "crash",
                       "[h,i]": "hang"}.items():
        (tmp_path / name).write_text(text)
    script = "case $(cat) in c*) kill -SEGV $$;; h*) sleep 9; esac"

    def replay(*words):
        return run(ADARARE, "replay", *words, "--timeout", 1, "--", "sh", "-c", script,
                   cwd=tmp_path, check=False)

    assert (replay("all/a b").returncode, replay("all").returncode) == (0, 3)
    result = replay("--json", "all", "[h,i]")
    assert [(each["input"], each["outcome"]) for each in json.loads(result.stdout)["inputs"]] == [
        ("all/a b", "pass"), ("all/deeper/c", "crash"), ("./[h,i]", "hang")]
    (tmp_path / "empty").mkdir()
    for mistake, message in (("absent", "cannot read absent"), ("empty", "no input in empty")):
        result = replay(mistake)
        assert result.returncode == 1 and message in result.stderr
