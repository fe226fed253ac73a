"""From `adarare build` to `adarare ensemble`."""

from ensemble.ensembles import Ensemble
from harness.projects import build, make_project


def test_a_target_with_its_own_main_in_a_subfolder_and_through_links(tmp_path):
    project = make_project(tmp_path / "project", """
        mkdir $OUT/tools
        $CC $CFLAGS t.c -o $OUT/tools/t
        $CC $CFLAGS t.c -o $WORK/linked
        ln -s $WORK/linked $OUT/linked
        echo '"word"' > $OUT/tools/t.dict
    """)
    (project / "t.c").write_text("""
        #include <unistd.h>
        int main() { char c = 0; read(0, &c, 1); if (c & 128) write(1, "!", 1); }
    """)
    build(project, "--families", "context,plain,cmplog,libfuzzer")
    bin = project / "bin"
    for program in (bin / "tools/t", bin / "cmplog/tools/t", bin / "linked"):
        assert b"##SIG_AFL_" not in program.read_bytes()
    (bin / "alias").symlink_to("tools/t")
    (tmp_path / "link").symlink_to("project/bin/alias")

    for number, target in enumerate([bin / "tools/t", tmp_path / "link"]):
        ensemble = Ensemble(tmp_path / str(number), target, seeds=[b"a"])
        with ensemble.running("--engines", "cmplog", "--turn", 0.2):
            ensemble.until(lambda: any(turn["new_edges"] for turn in ensemble.turns()))
        assert ensemble.manifest()["measured_target"] == str(bin / "plain/tools/t")
        assert "t.dict" in ensemble.output() and "no program map" not in ensemble.output()
        assert not ensemble.stored("crashes")
