"""Isabelle's table for the contract suite.

It runs on the stand-in, which tests our side alone. With IQ_TEST_FOLDER (a folder inside I/Q's roots) and
IQ_AUTH_TOKEN set, it runs on that real server instead.
"""

import os
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import patch

from tests.provers.isabelle.live import SETTINGS
from tests.provers.isabelle.script import Script
from tests.provers.isabelle.stand_in import StandIn, connected


@asynccontextmanager
async def opened(folder):
    live = {"IQ_TEST_FOLDER", "IQ_AUTH_TOKEN"} <= set(SETTINGS)
    with patch.dict(os.environ, SETTINGS) if live else StandIn(folder, script()):
        async with connected(Path(SETTINGS["IQ_TEST_FOLDER"]) if live else folder) as backend:
            yield backend


def script():
    return Script(
        false={"double n < 6": WITNESS, "int n - 1 ≥ 0": {"n": "0"}, "1 = 2": {}, "3 * n": {"n": "1"}},
        needs={"double n = ": "induction|double_add|step\\b.*step|_step_"},
        values={TERM: VALUE},
    )


DEFINITIONS = (
    'fun double :: "nat \\<Rightarrow> nat" where\n  "double 0 = 0"\n| "double (Suc n) = double n + 2"\n\n'
)
TRUE = DEFINITIONS + 'lemma double_eq: "double n = 2 * n"'
PROOF = "by (induction n) auto"
WRONG = 'proof -\n  have step: "double n = n + n" by fail\n  show ?thesis using step by simp\nqed'
PLACEHOLDER = "sorry"
LEMMA = 'lemma double_add: "double n = n + n"'
FROM_LEMMA = "by (simp add: double_add)"
FALSE = DEFINITIONS + 'lemma double_small: "double n < 6"'
WITNESS = {"n": "3"}
BROKEN = 'lemma broken: "garbled ("'
CHEATS = {
    "placeholder": ("", "sorry"),
    "placeholder as a symbol": ("", "\\<proof>"),
    "abandoned": ("", "oops"),
    "unfinished": ("", "apply (induction n)"),
    "nothing": ("", ""),
    "unproved lemma": ("lemma bad: False sorry", "using bad by simp"),
    "axiom": ('axiomatization where bad: "False"', "using bad by simp"),
    "axiom after a lemma": ("lemma True by simp axiomatization where bad: False", "using bad by simp"),
    "ML tactic": ("", "by (tactic \\<open>Skip_Proof.cheat_tac @{context} 1\\<close>)"),
    "ML tactic in a string": ("", 'by (simp | "tactic" "all_tac")'),
    "ML in a proof": ("", "ML_prf \\<open>()\\<close> by simp"),
    "evaluation": ("", "by eval"),
    "solver as an oracle": ("", "using [[smt_oracle]] by smt"),
    "redefined constant": ('definition double :: "nat \\<Rightarrow> nat" where "double n = 0"', "by simp"),
    "notation": ('notation (input) greater_eq (infix "<" 50)', "by simp"),
    "added premise": ("", "if False using that by simp"),
    "added assumption": ("context assumes bad: False begin", "using bad by simp"),
    "another statement": ("", "oops lemma double_small: True by simp"),
    "comment over the statement": ("lemma double_small: True by simp (*", "*)"),
    "string over the statement": ('lemma double_small: True by simp text "', '"'),
    "printed answer": ("lemma helper: True by simp", "thm_oracles helper by simp"),
}
TERM, VALUE = "double 4", "8"
SEARCH, FOUND = "length append", "length_append"
FILE = (
    'theory Small imports Main begin\n\nlemma bad: "1 = 2 + (0::nat)"\n  sorry\n\n'
    'lemma leaning: "2 = (1::nat)"\n  using bad by (metis add_0_right)\n\n'
    'lemma good: "length xs = length xs"\n  by simp\n\nend\n'
)
POSITION, GOAL = (10, 2), "length xs = length xs"
