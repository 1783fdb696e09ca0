import pytest

pytestmark = pytest.mark.anyio

DEFINITIONS = """inductive Tree | leaf | node (l r : Tree)
def full : Nat → Tree | 0 => .leaf | n + 1 => .node (full n) .leaf
partial def spin (n : Nat) : Nat := spin n
def unfinished : Nat := sorry"""


async def test_each_term_gets_its_value(lean):
    terms = ["2 ^ 10", "(List.range 4).map Nat.factorial", "Nat.Prime 91", "full 1", "-3 + 1"]
    values = await lean.evaluate(DEFINITIONS, terms)
    assert values == ["1024", "[1, 1, 2, 6]", "false", "Tree.node Tree.leaf Tree.leaf", "-2"]


async def test_a_bad_term_costs_only_itself(lean):
    bad = ["missing 1", "1 +", "full", "unfinished", "spin 0", "unsafeCast (α := Nat) (β := Nat) 1"]
    *errors, value = await lean.evaluate(DEFINITIONS, [*bad, "1 + 1"])
    assert [error[:6] for error in errors] == ["error:"] * len(bad)
    assert "timed out" in errors[4]
    assert value == "2"


async def test_a_long_value_is_cut_off(lean):
    [value] = await lean.evaluate("", ["10 ^ 5000"])
    assert value.endswith("… (5001 characters)")
    assert len(value) < 2100


async def test_neither_terms_nor_definitions_run_programs(lean, tmp_path):
    write = f'IO.FS.writeFile "{tmp_path / "marker"}" ""'
    answers = await lean.evaluate(f"#eval {write}", ["1"]) + await lean.evaluate(
        "", [write, f"unsafe (unsafeIO ({write})).toBool"]
    )
    assert all(answer.startswith("error:") for answer in answers)
    assert "not allowed" in answers[0]
    assert not (tmp_path / "marker").exists()
