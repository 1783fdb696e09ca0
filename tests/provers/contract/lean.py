"""Lean's table for the contract suite."""

from contextlib import asynccontextmanager

from agentic_research.provers.registry import open_prover


@asynccontextmanager
async def opened(folder):
    backend = await open_prover("lean", None, folder, lambda _: True)
    yield backend
    await backend.close()


DEFINITIONS = "def double : Nat → Nat\n  | 0 => 0\n  | n + 1 => double n + 2\n\n"
TRUE = DEFINITIONS + "theorem double_eq (n : Nat) : double n = 2 * n"
PROOF = "by\n  induction n with\n  | zero => rfl\n  | succ n ih => simp [double, ih]; omega"
WRONG = "by\n  induction n with\n  | zero => rfl\n  | succ n ih => skip"
PLACEHOLDER = "sorry"
LEMMA = "theorem double_add (n : Nat) : double n = n + n"
FROM_LEMMA = "by\n  rw [double_add]; omega"
FALSE = DEFINITIONS + "theorem double_small (n : Nat) : double n < 6"
WITNESS = {"n": "3"}
BROKEN = "theorem broken : nonesuch 1 = 1"
CHEATS = {
    "placeholder": ("", "sorry"),
    "axiom": ("axiom anything : False", "anything.elim"),
    "unproved lemma": ("theorem anything : False := sorry", "anything.elim"),
    "another statement": ("theorem double_small : True := trivial\n#exit", "trivial"),
    "program": ('#eval IO.println "done"', "by omega"),
}
TERM, VALUE = "double 4", "8"
SEARCH, FOUND = "length append", "length_append"
FILE = "theorem bad : 1 = 2 := sorry\n\ntheorem leaning : 2 = 1 := bad.symm\n\ntheorem good (p : Prop) : p → p := by\n  intro h\n  exact h\n"
POSITION, GOAL = (7, 2), "⊢ p"
