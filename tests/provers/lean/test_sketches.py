import pytest

from agentic_research.models.proof import Certificate, Proof

pytestmark = pytest.mark.anyio

CLAIM = "theorem t (a b : Nat) (h : a ≤ b) : a < b + 1 ∧ a * 2 ≤ b * 2"
TWO_LINES = Proof(body="by\n  have extra : True := trivial\n  omega")

SKETCHES = {
    "term": ("⟨sorry, by omega⟩", ["a < b + 1"]),
    "bullets": ("by\n  constructor\n  · sorry\n  · sorry", ["a < b + 1", "a * 2 ≤ b * 2"]),
    "both at once": ("by constructor <;> sorry", ["a < b + 1", "a * 2 ≤ b * 2"]),
    "wrong tactic": ("by\n  constructor\n  · omega\n  · rfl\n    done", ["a * 2 ≤ b * 2"]),
    "unknown tactic": ("by\n  constructor\n  · linarith [h,\n      h]\n  · omega", ["a < b + 1"]),
    "unknown tactic in a have": ("by\n  have k : a < b + 1 := by nlinarith\n  omega", ["a < b + 1"]),
    "invented lemma": ("by\n  have k : a < b + 1 := Nat.invented h\n  exact ⟨k, by omega⟩", ["a < b + 1"]),
    "goal left over": ("by\n  constructor\n  omega", ["a * 2 ≤ b * 2"]),
    "case left open": ("by\n  cases a with\n  | zero => omega\n  | succ n =>\n    refine ⟨?_, by omega⟩", ["n + 1 < b + 1"]),
    "hidden names": ("by\n  cases a\n  · omega\n  · refine ⟨?_, by omega⟩\n    sorry", ["n + 1 < b + 1"]),
    "refused tactic": ("by\n  constructor\n  · native_decide\n  · omega", ["a < b + 1"]),
}  # fmt: skip


@pytest.mark.parametrize(("body", "goals"), SKETCHES.values(), ids=SKETCHES)
async def test_what_checks_is_kept_and_the_gaps_can_be_filled(lean, body, goals):
    claim = await lean.elaborate(CLAIM, trusted=True)
    sketch = await lean.sketch(claim, Proof(body=body))
    assert [gap.claim.statement.rpartition(") : ")[2] for gap in sketch.gaps] == goals
    filled = await lean.fill(claim, sketch, [TWO_LINES] * len(goals))
    assert not filled.lemmas
    assert isinstance(await lean.certify(claim, filled), Certificate), filled.body


async def test_a_failed_lemma_becomes_a_gap(lean):
    claim = await lean.elaborate(CLAIM, trusted=True)
    proof = Proof(lemmas="theorem up (x : Nat) : x < x + 1 := by\n  rfl", body="by\n  have := up b\n  omega")
    [gap] = (await lean.sketch(claim, proof)).gaps
    assert gap.claim.statement.endswith("x < x + 1")


async def test_a_gap_keeps_the_types_that_plain_printing_loses(lean):
    claim = await lean.elaborate("theorem t : (1 : Int) - 2 < 0 ∧ True", trusted=True)
    [gap] = (await lean.sketch(claim, Proof(body="⟨sorry, trivial⟩"))).gaps
    assert isinstance(await lean.certify(gap.claim, Proof(body="by decide")), Certificate)


async def test_a_proof_that_does_not_run_in_place_is_cited_as_a_lemma(lean):
    claim = await lean.elaborate("theorem t (n : Nat) : n + 0 = n ∧ True", trusted=True)
    sketch = await lean.sketch(claim, Proof(body="by\n  refine ⟨?_, trivial⟩\n  sorry"))
    by_cases = Proof(body="match n with\n  | 0 => rfl\n  | k + 1 => congrArg Nat.succ (t_step1 k)")
    filled = await lean.fill(claim, sketch, [by_cases])
    assert "theorem t_step1" in filled.lemmas
    assert isinstance(await lean.certify(claim, filled), Certificate)


async def test_an_open_gap_stays_open_and_nothing_is_kept_of_a_wholly_wrong_proof(lean):
    claim = await lean.elaborate(CLAIM, trusted=True)
    sketch = await lean.sketch(claim, Proof(body="⟨sorry, sorry⟩"))
    assert (await lean.fill(claim, sketch, [None, Proof(body="by omega")])).body == "⟨sorry, (by omega)⟩"
    assert await lean.sketch(claim, Proof(body="by\n  rfl")) is None
    assert (await lean.sketch(claim, Proof(body="by\n  sorry"))).gaps[0].claim == claim
