"""Divisibility by an unknown: quotients, common divisors, and the factors of a constant."""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

from agentic_research.provers.lean.arithmetic.cases import by_evaluation
from agentic_research.provers.lean.arithmetic.goals import Goal, Step
from agentic_research.provers.lean.arithmetic.polynomials import ONE, Polynomial, difference, expand
from agentic_research.provers.lean.arithmetic.simplex import cofactors
from agentic_research.provers.lean.arithmetic.terms import INT, NAT, WHOLE, Term, apply, either, variable
from agentic_research.provers.lean.arithmetic.values import value

_LARGEST = 4_000_000
_MOST_DIVISORS = 64


def _equations(goal: Goal) -> list[Polynomial]:
    return [difference(h) for h in goal.hypotheses.values() if h.op == "=" and h.args[0].type in WHOLE]


def _in_integers(name: str, divisibility: Term) -> str:
    return name if divisibility.args[0].type == INT else f"(Int.natCast_dvd_natCast.2 {name})"


def known_facts(goal: Goal) -> Iterator[str]:
    """What any proof about a prime, a least common multiple or a square root starts from."""
    for name, h in goal.hypotheses.items():
        if h.op == "Nat.Prime" and not goal.evident(fact := apply("≤", 2, h.args[0])):
            yield f"have {goal.name('two_le')} : {fact} := Nat.Prime.two_le {name}"
    for term in goal.parts("Nat.lcm"):
        fact = apply("=", apply("*", term._replace(op="Nat.gcd"), term), apply("*", *term.args))
        if term.names() and not goal.evident(fact):
            yield f"have {goal.name('product')} : {fact} := Nat.gcd_mul_lcm _ _"


def name_gcd(goal: Goal) -> Iterator[Step]:
    """Keep of a greatest common divisor only that it divides both numbers."""
    for term in (term for term in goal.parts("Nat.gcd", "Int.gcd") if term.names()):
        arguments = " ".join(argument.operand for argument in term.args)
        lines = [
            f"have {goal.name(f'dvd_{side}')} := {term.op}_dvd_{side} {arguments}"
            for side in ("left", "right")
        ]
        yield Step("\n".join([*lines, f"generalize {term} = {goal.name('g')} at *"]), cost=0)


def quotient(goal: Goal) -> Iterator[Step]:
    """Find the quotient as a polynomial, given the equations and the quotients of the hypotheses."""
    if goal.target.op != "∣" or goal.target.args[0].type not in WHOLE:
        return
    divisor, dividend = map(expand, goal.target.args)
    natural = (name for name, h in goal.hypotheses.items() if h.op == "=" and h.args[0].type == NAT)
    lines, generators = [f"have := congrArg Int.ofNat {name}" for name in natural], _equations(goal)
    multiples = {name: h for name, h in goal.hypotheses.items() if h.op == "∣"}
    for (name, h), k in zip(multiples.items(), goal.fresh("k"), strict=False):
        lines.append(f"obtain ⟨{k}, {k}_eq⟩ := {_in_integers(name, h)}")
        generators.append(expand(h.args[1]) - expand(h.args[0]) * expand(variable(k, INT)))
    if not divisor.degree:  # Over the rationals a constant divides anything, so it must stand for itself.
        return
    least = max(polynomial.degree for polynomial in (dividend, divisor, *generators))
    for degree, order in itertools.product(range(least, least + 3), (1, -1)):
        found = cofactors(dividend, [divisor, *generators][::order], degree)
        if found and (factor := found[::order][0]).denominator == 1:
            lift = "Int.natCast_dvd_natCast.1 " * (goal.target.args[0].type == NAT)
            yield Step("\n".join([*lines, f"exact {lift}⟨{factor.term(INT)}, by grind⟩"]))
            return


def _multiples(goal: Goal) -> Iterator[tuple[Term, int]]:
    """Terms with a constant that they divide."""
    divisors = [h.args[0] for h in goal.hypotheses.values() if h.op == "∣" and h.args[0].names()]
    for d in dict.fromkeys(divisors):
        known = [expand(h.args[1]) for h in goal.hypotheses.values() if h.op == "∣" and h.args[0] == d]
        generators = [expand(d), *known, *_equations(goal)]
        least = max(generator.degree for generator in generators)
        if found := next(filter(None, (cofactors(ONE, generators, least + k) for k in range(3))), None):
            yield d, math.lcm(*(factor.denominator for factor in found))
    for equation in _equations(goal):
        for factor, constant in _factors(equation.primitive()):
            natural = factor.natural and all(atom.term.type == NAT for atom in factor.atoms)
            yield factor.term(NAT if natural else INT), constant


def _factors(equation: Polynomial) -> Iterator[tuple[Polynomial, int]]:
    """Linear factors of the equation once a constant is moved to its other side, with that constant."""
    atoms = [Polynomial({(atom,): 1}) for atom in equation.atoms]
    if equation.degree < 2 or len(atoms) > 4:
        return
    candidates = list(atoms)
    for top, c in equation.items():
        for i, atom in enumerate(top):
            shift = Fraction(equation.get(top[:i] + top[i + 1 :], 0), c)
            candidates.append(Polynomial({(atom,): 1}) + shift if len(top) > 1 else ONE)
            if top == (atom, atom, *top[2:]):
                candidates.append(Polynomial({(atom,): 1}))
    for x, y in itertools.combinations(atoms, 2):
        candidates += [x * a + y * b for a, b in ((1, 1), (1, -1), (1, 2), (2, 1), (1, 3), (3, 1))]
    for top, c in equation.items():  # In `x ^ 2 * (a * y + b) + …`, the factor is of higher degree.
        for atom in set(top):
            part = tuple(a for a in top if a == atom)
            rest = Polynomial(
                {
                    tuple(a for a in m if a != atom): k
                    for m, k in equation.items()
                    if m.count(atom) == len(part)
                }
            )
            candidates.append(rest if c > 0 else rest * -1)
    for factor in {frozenset(p.primitive().items()): p.primitive() for p in candidates if p.degree}.values():
        if found := cofactors(ONE, [factor, equation], equation.degree):
            yield factor, math.lcm(*(part.denominator for part in found))


def divisor_cases(goal: Goal) -> Iterator[Step]:
    """Show that a term divides a constant, and go through the constant's divisors."""
    for name, h in goal.hypotheses.items():
        d, n = h.args if h.op == "∣" else (h, h)
        if not d.names() or not (constant := value(n)) or not 0 < constant <= _LARGEST:
            continue
        root = math.isqrt(constant) + 1
        divisors = sorted({j for k in range(1, root) if constant % k == 0 for j in (k, constant // k)})
        low, high = goal.interval(d)
        signed = [*(-k for k in reversed(divisors)), *divisors]
        allowed = [k for k in signed if low <= k <= high] or signed[-1:]
        if len(allowed) > _MOST_DIVISORS or low == high:
            continue
        x = variable(goal.name("d"), INT)
        listed = f"fun {x} => {either(apply('=', x, k) for k in signed)}"
        options = [apply("=", d, k) for k in allowed]
        pattern = " | ".join(["rfl" if d.is_variable else goal.name("factor")] * len(options))
        proof = f"have := Int.divisor_cases {constant} {root} ({listed}) {_in_integers(name, h)} (by {by_evaluation(root)})"
        yield Step(f"obtain {pattern} : {either(options)} := by\n  {proof}\n  omega", cost=0)
        return
    for d, constant in itertools.islice(_multiples(goal), 3):
        low, high = goal.interval(d)
        if constant <= _LARGEST and low != high and not goal.evident(fact := apply("∣", d, constant)):
            yield goal.have("divides", fact)
