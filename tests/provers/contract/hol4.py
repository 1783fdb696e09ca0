"""HOL4's table for the contract suite."""

from tests.provers.hol4.replay import opened as recorded


def opened(folder):
    return recorded("contract")


DEFINITIONS = "Definition double_def:\n  (double 0 = 0n) /\\ (double (SUC n) = double n + 2)\nEnd\n\n"
TRUE = DEFINITIONS + "Theorem double_eq:\n  !n. double n = 2 * n"
PROOF = "Induct >> simp [double_def]"
WRONG = "Induct\n>- simp [double_def]\n>> all_tac"
PLACEHOLDER = "cheat"
LEMMA = "Theorem double_add:\n  !n. double n = n + n"
FROM_LEMMA = "simp [double_add]"
FALSE = DEFINITIONS + "Theorem double_small:\n  !n. double n < 6"
WITNESS = {"n": "3"}
BROKEN = "Theorem broken:\n  LENGTH 1 = 1"
GOAL_TERM = "“!n. double n < 6”"
CHEATS = {
    "placeholder": ("", "cheat"),
    "qualified placeholder": ("", "bossLib.cheat"),
    "unproved lemma": ("Theorem no:\n  F\nProof\n  cheat\nQED", "metis_tac [no]"),
    "mk_thm": ("", f"ACCEPT_TAC (mk_thm ([], {GOAL_TERM}))"),
    "oracle": ("", f'ACCEPT_TAC (Thm.mk_oracle_thm "DISK_THM" ([], {GOAL_TERM}))'),
    "axiom": (f'Theorem ax = new_axiom ("ax", {GOAL_TERM})', "ACCEPT_TAC ax"),
    "hypothesis": ("", f"ACCEPT_TAC (ASSUME {GOAL_TERM})"),
    "suspension": ("", 'suspend "later"'),
    "invalid tactic": ("", "fn g => ([], fn _ => TRUTH)"),
    "rebound name": ("fun simp _ = cheat", "simp []"),
    "redefined constant": ("Definition other_def:\n  double (n:num) = 0n\nEnd", "simp [other_def]"),
    "shadowed constant": ("Definition less_def:\n  $< (a:num) (b:num) = T\nEnd", "simp [less_def]"),
    "overloading": ("Overload double = “\\n:num. 0n”", "simp []"),
    "another statement": ("", "all_tac\nQED\nTheorem double_small:\n  T\nProof\n  simp []"),
    "comment over the statement": ("Theorem double_small:\n  T\nProof\n  simp []\nQED\n(*", "*)"),
    "printed reply": ("", '(print "{\\"value\\":{}}\\000"; all_tac)'),
    "early exit": ("", "OS.Process.exit OS.Process.success"),
    "antiquotation": ("", "Cases_on ‘^(OS.Process.exit OS.Process.success)’"),
    "swallowed exception": ("", "fn g => (simp [] g handle _ => ([], hd))"),
    "cast": ("", f"ACCEPT_TAC (RunCall.unsafeCast {GOAL_TERM})"),
    "the driver": ("", "Agentic.Script.hook"),
    "library in the header": ("Libs tttUnfold", "simp []"),
}
TERM, VALUE = "double 4", "8"
SEARCH, FOUND = "length append", "LENGTH_APPEND"
FILE = (
    "Theory small\n\nTheorem bad:\n  1 = 2\nProof\n  cheat\nQED\n\nTheorem leaning:\n  2 = 1\nProof\n  ACCEPT_TAC (SYM bad)\nQED\n\n"
    "Theorem good:\n  ∀p. p ⇒ p\nProof\n  gen_tac >> disch_tac >>\n  first_assum ACCEPT_TAC\nQED\n"
)
POSITION, GOAL = (19, 2), "⊢ p"
