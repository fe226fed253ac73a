"""Which sites each setting clones for, on call graphs that can be checked by hand."""

from cloning.builds import TARGETS, build, build_plain
from harness.programs import run

SHAPES = ("-O0", TARGETS / "shapes.c")


def reasons(program, callee):
    return {site["caller"]: site["reason"] for site in program.sites(callee)}


def write_program(path, functions, main):
    path.write_text("\n".join(["int puts(const char*);", *functions, f"int main() {{ {main} }}"]))
    return path


def branchy(name, parameters="int* x", body=""):
    return f'static void {name}({parameters}) {{ if (*x) puts("{name}"); {body} }}'


def test_predictive_clones_where_objects_differ(tmp_path):
    program = build(tmp_path / "program", *SHAPES)
    assert reasons(program, "mix") == {
        "mix_ab": None, "mix_a": "zero_priority", "mix_acd": None, "mix_aa": "zero_priority"}
    assert reasons(program, "number") == {"main": "zero_priority"}
    assert program.cloned_functions() == {"mix", "middle", "leaf", "even", "odd"}
    # `leaf` has three contexts, as the call in the clone of `middle` has joined the queue.
    assert {"leaf.pcs.1", "leaf.pcs.2"} == {name for name in program.clones() if "leaf" in name}


def test_a_tight_budget_goes_to_the_highest_priority(tmp_path):
    before = build(tmp_path / "program", *SHAPES, policy="off").report["edges_before"]
    for spare in range(1, 20):
        program = build(tmp_path / "program", *SHAPES, budget=before + spare)
        assert program.report["edges_after"] <= before + spare
        if "mix" in program.cloned_functions():
            break
        # What is left goes to smaller callees, although `mix` came first and did not fit.
        assert program.clones() or spare < 2
    assert program.cloned_calls() == {("mix_acd", "mix")}
    assert reasons(program, "mix")["mix_ab"] == "budget"


def test_budgets_are_counts_or_multiples(tmp_path):
    before = build(tmp_path / "program", *SHAPES, policy="off").report["edges_before"]
    for text, budget in [("256K", 262144), ("1.5x", before * 3 // 2), ("1x", before), (5, 5)]:
        program = build(tmp_path / "program", *SHAPES, budget=text)
        assert program.report["budget"] == budget
        assert bool(program.clones()) == (budget > before)
        assert ("over the budget" in program.printed) == (budget < before)


def test_the_automatic_budget_adds_a_quarter_to_a_larger_program(tmp_path):
    cases = "".join(f"case {n}: puts(\"{n}\"); break;" for n in range(3000))
    source = tmp_path / "large.c"
    source.write_text("#include <stdio.h>\n"
                      f"int main(int n, char** words) {{ switch (n) {{ {cases} }} }}\n")
    report = build(tmp_path / "program", "-O0", source).report
    assert report["edges_before"] > 3000
    assert report["budget"] == report["edges_before"] * 5 // 4


def test_fill_gives_every_context_its_own_copy(tmp_path):
    program = build(tmp_path / "program", *SHAPES, fill=1)
    assert {"mix.pcs.3", "number.pcs.1"} <= program.clones()
    assert not {"mix.pcs.4", "number.pcs.2", "upper_a.pcs.1"} & program.clones()
    assert {site["reason"] for site in program.report["sites"]} == {None, "last_use", "recursive"}


def test_a_cycle_is_cloned_whole_and_stays_in_its_copy(tmp_path):
    program = build(tmp_path / "program", *SHAPES)
    assert reasons(program, "even") == {"cycle_a": None, "cycle_b": "last_use", "odd": "recursive"}
    for caller, callee in [("cycle_a", "even.pcs.1"), ("even.pcs.1", "odd.pcs.1"),
                           ("odd.pcs.1", "even.pcs.1"), ("cycle_b", "even"), ("odd", "even")]:
        assert f"<{callee}>" in run("objdump", f"--disassemble={caller}", program.path).stdout


def test_top_starts_at_the_roots_and_bottom_at_the_leaves(tmp_path):
    source = write_program(tmp_path / "chain.c", [
        branchy("low"), branchy("mid", body="low(x); low(x);"),
        branchy("high", body="mid(x); mid(x);")], "int x = 0; high(&x); high(&x);")
    before = build(tmp_path / "program", "-O0", source, policy="off").report["edges_before"]

    def cloned(policy, seed=0):
        program = build(tmp_path / "program", "-O0", source, policy=policy, seed=seed,
                        budget=before + 2)
        assert program.report["policy"] == policy
        return program.cloned_calls()

    assert cloned("top") == {("main", "high")}
    assert cloned("bottom") == {("mid", "low")}
    assert cloned("predictive") == set()
    assert len(cloned("uniform")) == 1
    choices = [cloned("random", seed) for seed in range(5)]
    assert len(set.union(*choices)) > 1
    assert choices[3] == cloned("random", 3)


def test_error_handlers_are_demoted(tmp_path):
    def handler_sites(callers, others, **settings):
        functions = [branchy("fail")]
        functions += [f"static void f{i}() {{ int x = 0; {'fail(&x);' * (i < callers)} }}"
                      for i in range(callers + others)]
        calls = "".join(f"f{i}();" for i in range(callers + others))
        source = write_program(tmp_path / "handler.c", functions, calls)
        sites = build(tmp_path / "program", "-O0", source, **settings).sites("fail")
        assert all(site["priority"] > 0 for site in sites)
        return {site["demoted"] for site in sites}, any(site["cloned"] for site in sites)

    # With `fail` and `main`, 10 callers and 28 others are exactly a quarter.
    assert handler_sites(10, 28) == ({True}, False)
    assert handler_sites(10, 28, policy="uniform") == ({True}, False)
    assert handler_sites(10, 28, fill=1) == ({True}, True)
    assert handler_sites(10, 29) == ({False}, True)
    assert handler_sites(9, 0) == ({False}, True)


def test_promotion_makes_indirect_calls_cloneable(tmp_path):
    plain = build_plain(tmp_path / "plain", *SHAPES)
    for most, callers, callees in [(0, set(), set()), (2, {"by_pair"}, {"first", "second"}),
                                   (3, {"by_pair", "by_triple"}, {"first", "second", "third"})]:
        program = build(tmp_path / "program", *SHAPES, promote=most, fill=1)
        assert {site["caller"] for site in program.report["sites"] if site["promoted"]} == callers
        assert program.cloned_functions() & {"first", "second", "third"} == callees
        assert program.has_the_predicted_map()
        for text in "012345":
            assert run(program.path, input=text).stdout == run(plain.path, input=text).stdout
