import random

import pytest

from agentic_research.provers.isabelle import isar, screen

HONEST = [
    "by simp",
    "using assms by (induction n arbitrary: m rule: less_induct) (auto simp add: algebra_simps split: if_splits)",
    "by (metis (no_types, lifting) assms(1,2) add.commute)",
    "by (smt (verit, best) foo[OF bar, symmetric])",
    'apply (rule exI[of _ "[1, 2]"], simp)+ apply auto[1] subgoal for x by (cases x; force) done',
    'using a[where ?x1.0 = "2" and \'next = nat, of ?case] \\<Gamma>.simps by (rule \\<A>.intro)',
    "by (use assms in ‹auto simp: x⇩1_def›)",
    "proof (cases \\<open>n = 0\\<close>) case True then show ?thesis .. next case False\n"
    '  have "sorry = ML" (* by eval (* sorry *) *) by simp also have "… = xs @ [x]" . finally show ?thesis by - qed',
    'proof - { fix x assume "P x" hence "Q x" by blast } thus ?thesis using `a` by (auto intro!: f) qed',
]
ACTIVE = ['tactic "t"', "raw_tactic ‹t›", "eval", "normalization", "Pure.tactic ‹t›", '"tactic" ‹t›', "‹t›"]


@pytest.mark.parametrize("body", HONEST)
def test_ordinary_proofs_pass(body):
    screen.proof(body, f'lemma helper [simp]: "x = x"\n{body}')
    assert isar.open_goals(isar.commands(body)) == 0


@pytest.mark.parametrize(
    "body",
    [
        "by simp ML ‹()›",
        "using foo(1)ML_prf ‹()› by simp",
        "using 1ML_val ‹()› by simp",
        "by simp unknown_command",
        "by simp by simp",
        "apply simp+?ML_val ‹()› done",
        "apply (insert refl[of ?case], tactic ‹t›) done",
        "apply (insert refl[where 'next = nat], tactic ‹t›) done",
        "apply (insert refl[of \\<aa>next], tactic ‹t›) done",
        "apply (insert refl[of 𝔞next], eval) done",
        "by simp \\<comment> ‹a remark›",
        "by simp ― ‹a remark›",
        'have "x \\<^marker>‹a› = x" by simp',
        'have "x \\092<comment>" by simp',
        'have "a\\" by simp "',
        "using [[quick_and_dirty]] by simp",
        "by (use [[smt_oracle]] in smt)",
        "by (use a in ‹use [[smt_oracle]] in smt›)",
        "using foo[simp, tagged a b] by simp",
        'write plus (infixl "-" 65) by simp',
        "by simp (* unclosed",
        "by (simp add: ‹unclosed)",
        'and "False" by simp',
        "by simp " + "(* *)" * 50_000,
    ],
    ids=lambda body: body[:40],
)
def test_the_rest_is_refused(body):
    with pytest.raises(screen.Refused):
        screen.proof(body, "")


def test_a_method_is_found_however_deep_it_is_combined():
    def combined(rng, depth):
        if not depth:
            return rng.choice(["@", "simp add: a(1, 2) b[OF c, of x]", "metis (full_types) d", "auto"])
        a, b = combined(rng, depth - 1), combined(rng, rng.randrange(depth))
        return rng.choice(
            [
                f"{a}, {b}",
                f"{a} | {b}",
                f"({a}); {b}",
                f"({a})+",
                f"({a})[2]",
                f"use e in ‹{a}›",
                f"use e in ({a})",
            ]
        )

    rng = random.Random(0)
    for _ in range(400):
        body = rng.choice(["by (%s)", "by simp (%s)", "apply (%s)", "proof - qed (%s)"]) % combined(rng, 3)
        screen.proof(body.replace("@", "blast"), "")
        if "@" in body:
            with pytest.raises(screen.Refused):
                screen.proof(body.replace("@", rng.choice(ACTIVE)), "")


@pytest.mark.parametrize(
    "imported", ['"../Mine"', "Mine", '"HOL-ex.Anything"', '"HOL./../x"', 'Main keywords "k"']
)
def test_a_models_header_imports_only_libraries(imported):
    screen.text('theory A imports Main "HOL-Library.Multiset" begin', screen.DECLARING)
    with pytest.raises(screen.Refused):
        screen.text(f"theory A imports {imported} begin", screen.DECLARING)


def test_a_term_stays_a_term():
    assert screen.term("‹rev xs›") == screen.term('"rev xs"') == screen.term(" rev xs ") == '"rev xs"'
    with pytest.raises(screen.Refused):
        screen.term('1" ML "()')
