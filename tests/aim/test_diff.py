"""`--diff`: reading a change, choosing harnesses, and telling which lines ran."""

import shutil

from harness.programs import ADARARE, SOURCE, WRAPPER, run

SKIPPED = "no harness can reach the change, so nothing is fuzzed"
GIT = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_SYSTEM": "/dev/null"}


class Tree:
    """The sources in src/, which are compiled in a copy that is then removed."""

    def __init__(self, folder):
        self.folder, self.root = folder, folder / "tree"
        shutil.copytree(SOURCE / "tests/aim/targets", self.root / "src")
        (folder / "seeds").mkdir()
        (folder / "seeds/one").write_text("hello")

    def build(self, name, entry, *arguments):
        harness = self.root / f"src/{name}.c"
        harness.write_text((self.root / "src/harness.c").read_text().replace("ENTRY", entry))
        copy = shutil.copytree(self.root, self.folder / "copy")
        run(WRAPPER, "-O2", "-fsanitize=fuzzer", f"src/{name}.c",
            *(arguments or ["-g", "src/shapes.c"]), "-o", self.folder / name, cwd=copy)
        shutil.rmtree(copy)

    def find(self, text, file="shapes.c"):
        lines = (self.root / "src" / file).read_text().splitlines()
        return next((number, line) for number, line in enumerate(lines, 1) if text in line)

    def patch(self, *texts, file="shapes.c", old="old();"):
        """One that has made these lines what they are."""
        hunks = (f"@@ -{number} +{number} @@\n-{old}\n+{line}\n"
                 for number, line in (self.find(text, file) for text in texts))
        return f"--- a/src/{file}\n+++ b/src/{file}\n{''.join(hunks)}"

    def fuzz(self, name, diff, *options, command="fuzz", cwd=None, env=None):
        """Without options it stops just after it has chosen, for want of a dictionary."""
        if not isinstance(diff, str) or "\n" in diff:
            (self.folder / "patch").write_bytes(diff.encode() if isinstance(diff, str) else diff)
            diff = self.folder / "patch"
        result = run(ADARARE, command, "--diff", diff, "-i", self.folder / "seeds", "-o",
                     self.folder / command, *(options or ["-x", "absent"]), "--",
                     self.folder / name, cwd=cwd or self.root, check=bool(options),
                     env={"AFL_NO_AFFINITY": 1, "AFL_NO_UI": 1, **GIT, **(env or {})})
        assert (result.returncode == 0) == (bool(options) or "nothing is fuzzed" in result.stderr)
        return result.stderr

    def git(self, *words, cwd=None):
        return run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words,
                   cwd=cwd or self.root, env=GIT).stdout


def test_a_patch_chooses_the_harnesses_and_ends_with_the_lines_that_ran(tmp_path):
    tree = Tree(tmp_path)
    tree.build("parser", "parse")
    tree.build("printer", "print")
    (tree.root / "tests").mkdir()
    (tree.root / "tests/shapes.c").write_text("\n" * 30)

    def removal(path, line=17):
        return f"--- {path}\t1970\n+++ {path}\t1971\n@@ -{line},1 +{line - 1},0 @@\n-x;\n"

    for patch, for_parser, for_printer in [
            (tree.patch("// middle"), "has 1 changed line", SKIPPED),
            (tree.patch("// printing"), SKIPPED, "has 1 changed line"),
            (tree.patch("// inlined", file="shapes.h"), "has 1 changed line", SKIPPED),
            (tree.patch("// folded"), "optimised into its callers", SKIPPED),
            (tree.patch("// declaration"), "may be affected: src/shapes.c has changed", SKIPPED),
            (tree.patch("define LONGEST", file="shapes.h"), "may be affected: ", "with no aim"),
            (tree.patch("int kind", file="shapes.h"), "outside its functions", "outside its"),
            (tree.patch("in the middle"), "only documents and comments", None),
            (tree.patch("// Each comment", old="#define WIDE"), "outside its functions", None),
            (tree.patch("// printing").replace("'}'", "0"), "not as the patch leaves it", None),
            (removal("tests/shapes.c"), SKIPPED, None),
            (removal("new/tree/src/shapes.c"), "has 1 changed line", SKIPPED),
            (removal("Makefile"), "Makefile may bear on the build", None),
            (removal("docs/guide.md"), "only documents and comments", None),
            (removal('"src/\\303\\251 \\"q\\".h"'), 'src/é "q".h has changed', None),
            ("diff --git a/x.bin b/x.bin\nindex 1..2\nBinary files a/x.bin and b/x.bin differ\n",
             ": x.bin may bear", None),
            ("--- a/gone.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-x;\n", ": gone.c was deleted", None),
            (b"", "changes the contents of no file", None),
            ("17c17\n< a\n---\n> b\n", "is not a unified diff", None),
            (removal("a.c").replace(",1 ", ",2 "), "patch:4: the last hunk is cut short", None),
            (removal("a.c") * 2, "changes a.c more than once", None)]:
        assert for_parser in tree.fuzz("parser", patch), patch
        assert for_printer is None or for_printer in tree.fuzz("printer", patch), patch
    for encoding in ("utf-8-sig", "utf-16"):
        saved = tree.patch("// middle").replace("\n", "\r\n").encode(encoding)
        assert "has 1 changed line" in tree.fuzz("parser", saved)
    assert not (tmp_path / "fuzz/default").exists()

    names = ("// middle", "// declaration", "// never", "// printing")
    middle, declaration, never, printing = (tree.find(name)[0] for name in names)
    check = tree.find("// check")[0]
    patch = tree.patch(*names).replace("@@", f"@@ -{check + 1} +{check},0 @@\n-check();\n@@", 1)
    ending = ("2 ran, 1 did not, and 2 had no code in any harness\n"
              f"  ran          src/shapes.c: removal before {check + 1}, {middle}\n"
              f"  did not run  src/shapes.c: {never}\n"
              f"  no code      src/shapes.c: {declaration}, {printing}\n")
    said = tree.fuzz("parser", patch, "-E", 100)
    assert said.endswith(ending) and "not aimed" not in said
    assert ending in tree.fuzz("parser", patch, "-j", 1, "-V", 1, "--engines", "adarare",
                               command="ensemble")

    (tmp_path / "bin").mkdir()
    for name in ("parser", "printer"):
        shutil.copy(tmp_path / name, tmp_path / "bin")
        shutil.make_archive(tmp_path / f"bin/{name}_seed_corpus", "zip", tmp_path / "seeds")
    (tmp_path / "patch").write_text(tree.patch("// middle"))
    said = run(ADARARE, "project", "--diff", tmp_path / "patch", "-o", tmp_path / "project",
               "-j", 1, "-V", 1, tmp_path / "bin", cwd=tree.root).stderr
    assert "skipping printer" in said and f"  ran          src/shapes.c: {middle}\n" in said
    assert [each.name for each in (tmp_path / "project/harnesses").iterdir()] == ["parser"]


def test_code_that_cannot_be_seen_never_skips_a_harness(tmp_path):
    tree = Tree(tmp_path)
    source = tree.root / "src/shapes.c"
    run("cc", "-c", source, "-o", tmp_path / "native.o")
    run(WRAPPER, "-O1", "-g0", "-c", source, "-o", tmp_path / "bare.o",
        env={"AFL_DONT_OPTIMIZE": 1})
    run(WRAPPER, "-O1", "-g", "-shared", "-fPIC", source, "-o", tmp_path / "libshapes.so")
    for linked, reason in [("native.o", "was not compiled by adarare-clang-lto"),
                           ("bare.o", "is called by it, but has no lines there"),
                           ("libshapes.so", "changed lines are in libshapes.so")]:
        tree.build("parser", "parse", "-g", tmp_path / linked)
        assert reason in tree.fuzz("parser", tree.patch("// middle"))
    run("cc", "-shared", "-fPIC", source, "-o", tmp_path / "libshapes.so")
    assert "libshapes.so has no line table" in tree.fuzz("parser", tree.patch("// middle"))

    intact = (tmp_path / "parser").read_bytes()
    for magic, said in [(b"ADLN\2", "Upgrade AdaRare"), (b"ADLX\1", "is damaged")]:
        (tmp_path / "parser").write_bytes(intact.replace(b"ADLN\1", magic))
        assert said in tree.fuzz("parser", tree.patch("// middle"))
    (tmp_path / "parser").write_bytes(intact.replace(b".adarare.lines", b".adarare.other"))
    assert "it has no line table" in tree.fuzz("parser", tree.patch("// middle"))


def test_a_revision_reads_the_same_under_any_git_settings(tmp_path):
    tree = Tree(tmp_path)
    tree.build("parser", "parse")
    assert "not a git repository" in tree.fuzz(
        "parser", "HEAD", env={"GIT_CEILING_DIRECTORIES": tmp_path, "LC_ALL": "C"})
    source, earlier = tree.root / "src/shapes.c", tree.root / "src/old name.c"
    text = source.read_text()
    source.rename(earlier).write_text(text.replace("+ limit()", "").replace("sink = 1", "sink = 2"))
    tree.git("init", "-b", "base")
    tree.git("add", ".")
    tree.git("commit", "-m", "first")
    tree.git("checkout", "-b", "topic")
    earlier.rename(source).write_text(text.replace("sink = 1", "sink = 2"))
    (tree.root / "src/harness.c").chmod(0o755)
    tree.git("add", ".")
    tree.git("commit", "-m", "second")
    source.write_text(text)

    settings = tmp_path / "settings"
    settings.write_text("[diff]\nnoprefix=true\nexternal=false\nrenames=false\nrelative=true\n"
                        "context=9\n[color]\nui=always\n")
    for revision, count in [("HEAD", "1 changed line"), ("base", "2 changed lines"),
                            ("base...", "2 changed lines"), ("base..topic", "2 changed lines")]:
        assert f"has {count}\n" in tree.fuzz("parser", revision, cwd=tree.root / "src",
                                             env={"GIT_CONFIG_GLOBAL": settings})
    assert "neither a file nor a revision" in tree.fuzz("parser", "absent")
    tree.git("clone", "--depth=1", f"file://{tree.root}", tmp_path / "shallow")
    assert "git fetch --unshallow" in tree.fuzz("parser", "HEAD~1", cwd=tmp_path / "shallow")
    tree.git("checkout", "--force", "base")
    assert "no file has changed" in tree.fuzz("parser", "HEAD")
    assert "topic is not checked out" in tree.fuzz("parser", "base..topic")
