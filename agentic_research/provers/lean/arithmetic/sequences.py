"""Induction on a natural number, and the recurrences that its step unfolds."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from agentic_research.provers.lean.arithmetic.cases import by_evaluation
from agentic_research.provers.lean.arithmetic.goals import Goal, Step
from agentic_research.provers.lean.arithmetic.polynomials import Polynomial, expand
from agentic_research.provers.lean.arithmetic.terms import FOLDS, NAT, PROP, Term, apply, prenex, variable
from agentic_research.provers.lean.arithmetic.values import value

_LATER = 6
"""How much later the step of an induction may start, when it fails for the first few numbers."""
_MOST_INSTANCES = 120
_MOST_UNROLLED = 5_000
_BUILT_IN = (*FOLDS, "Nat.factorial", "Nat.fib", "Nat.choose", "^")


def _function(term: Term) -> str:
    return term.name or term.op


def _calls(term: Term, function: str) -> list[Term]:
    return [part for part in term.parts() if part.args and _function(part) == function]


@dataclass(frozen=True)
class Rule:
    """A fact about a function for all values of one variable, with the call that has the largest argument."""

    name: str
    inputs: list[Term]
    conclusion: Term
    n: Term
    head: Term

    @property
    def calls(self) -> list[Term]:
        return _calls(self.conclusion, _function(self.head))

    def at(self, goal: Goal, index: Polynomial) -> str | None:
        """The proof of the instance at an index, if its premises hold there."""
        if self.n.type == NAT and not index.natural:
            return None
        n = index.term(self.n.type)
        if not all(goal.evident(x.replace({self.n: n})) for x in self.inputs if x.type == PROP):
            return None
        return " ".join([self.name, *(n.operand if x == self.n else "(by omega)" for x in self.inputs)])


def _rules(goal: Goal) -> Iterator[Rule]:
    functions = {x.name for x in goal.variables} | {name.rpartition(".")[0] for name in goal.equations}
    for name, statement in (goal.hypotheses | goal.equations).items():
        inputs, conclusion = prenex(statement)
        bound = [x for x in inputs if x.type != PROP]
        calls = [t for t in conclusion.parts() if len(t.args) == 1 and _function(t) in functions]
        if len(bound) == 1 and calls:
            calls.sort(key=lambda call: -_offset(call, bound[0]))
            yield Rule(name, inputs, conclusion, bound[0], calls[0])


def _offset(call: Term, n: Term) -> int:
    """By how much a call's argument exceeds `n`, for large `n`."""
    return int((value(call.args[0], {n.name: _MOST_UNROLLED}) or _MOST_UNROLLED) - _MOST_UNROLLED)


def _shifts(rule: Rule) -> list[int]:
    return [_offset(call, rule.n) for call in rule.calls]


def _lead(term: Term, family: list[Term]) -> int:
    """By how much a term's index exceeds the least among those that differ from it by a constant."""
    gaps = (expand(term) - expand(other) for other in family)
    return int(max((gap.constant for gap in gaps if not gap.degree), default=0))


def unfold(goal: Goal) -> Iterator[str]:
    """Express a sum, factorial or the like by the least one of its kind in the goal."""
    for term in reversed(goal.parts(*_BUILT_IN[:-1])):
        if not term.names() or not term.args or (term.op in FOLDS and not term.args[0].args):
            continue
        index = _index(term)
        family = [_index(t) for t in goal.parts(term.op) if t.op not in FOLDS or t.args[1:] == term.args[1:]]
        lead, before = _lead(index, family), (expand(index) - 1).term(NAT)
        if lead < 1 + (term.op == "Nat.fib") or not (expand(index) - 1).natural:
            continue
        if term.op == "Nat.factorial":
            rule = f"Nat.factorial_succ {before.operand}"
        elif term.op == "Nat.fib":
            rule = f"Nat.fib_add_two (n := {(expand(index) - 2).term(NAT)})"
        elif term.op == "Nat.choose" and (lower := expand(term.args[1]) - 1).natural:
            rule = f"Nat.choose_succ_succ' {before.operand} {lower.term(NAT).operand}"
        elif term.op in FOLDS and term.args[0].op == "Finset.range":
            rule = f"{term.op}_range_succ _ {before.operand}"
        elif term.op in FOLDS and term.args[0].op == "Finset.Icc":
            rule = f"{term.op}_Icc_succ_top (b := {before}) (by omega)"
        else:
            continue
        yield f"rewrite [{rule}]{goal.at(term)}"
        if index != (literal := expand(index).term(NAT)):
            yield f"rewrite [show {index} = {literal} by grind]{goal.at(index)}"


def _index(term: Term) -> Term:
    return term.args[0].args[-1] if term.op in FOLDS and term.args[0].args else term.args[0]


def instantiate(goal: Goal) -> Iterator[Step]:
    """Use the recurrences among the hypotheses and definitions at the arguments that the goal has."""
    proofs: dict[str, None] = {}
    for rule in _rules(goal):
        calls = [c for statement in goal.statements.values() for c in _calls(statement, _function(rule.head))]
        family, shifts = [call.args[0] for call in calls], _shifts(rule)
        for index in family:
            reach = _lead(index, family) - (max(shifts) - min(shifts))
            if len(shifts) == 1 or reach > _MOST_INSTANCES:
                reach = 0 if len(shifts) == 1 else -1
            for back in range(reach, -1, -1):
                if proof := rule.at(goal, expand(index) - max(shifts) - back):
                    proofs[proof] = None
    if proofs and not any(name.startswith("instance") for name in goal.hypotheses):
        lines = (
            f"have {name} := {proof}" for name, proof in zip(goal.fresh("instance_"), proofs, strict=False)
        )
        yield Step("\n".join(lines), cost=0)


def unroll(goal: Goal) -> Iterator[Step]:
    """Have the kernel run a recurrence up to the fixed arguments in the target."""
    for rule in _rules(goal):
        function, shifts = _function(rule.head), _shifts(rule)
        wanted = {call: value(call.args[0]) for call in _calls(goal.target, function)}
        order = max(shifts) - min(shifts)
        given = {
            value(h.args[0].args[0]): (name, h.args[1])
            for name, h in goal.hypotheses.items()
            if h.op == "=" and _calls(h, function) == [h.args[0]] and not h.args[1].names()
        }
        if not order or not wanted or not given or None in (*wanted.values(), *given):
            continue
        first = max(given) + 1 - order
        window, n = range(first, first + order), variable(goal.name("n"), NAT)
        instance = rule.at(goal, expand(n) + first - min(shifts))
        solved = rule.conclusion.op == "=" and rule.conclusion.args[0] == rule.head and rule.n.type == NAT
        if not (solved and instance and set(window) <= set(given)) or max(wanted.values()) > _MOST_UNROLLED:
            continue
        state = [variable(name, rule.head.type) for name in itertools.islice(goal.fresh("s"), order)]
        earlier = {
            call: state[shift - min(shifts)]
            for call, shift in zip(rule.calls, shifts, strict=True)
            if call != rule.head
        }
        following = rule.conclusion.args[1].replace(
            {**earlier, rule.n: (expand(n) + first - min(shifts)).term(NAT)}
        )
        lines = [
            f"have unrolled := Nat.eq_unroll (fun {n} => {_tuple([rule.head._replace(args=(apply('+', n, k),)) for k in window])})",
            f"  {_tuple([given[k][1] for k in window])} (fun {n} {_tuple(state)} => {_tuple([*state[1:], following])})",
            f"  (by simp only [Nat.zero_add, {', '.join(given[k][0] for k in window)}])",
            f"  (fun {n} => by have := {instance}; grind)",
        ]
        for call, k in wanted.items():
            if k >= first:
                lines.append(
                    f"rewrite [show {call} = _ from congrArg ({'·.1' if order > 1 else 'id'}) (unrolled {k - first})]"
                )
        yield Step("\n".join([*lines, by_evaluation(_MOST_UNROLLED)]))


def _tuple(terms: list[Term]) -> str:
    return f"({', '.join(map(str, terms))})"


def induction(goal: Goal) -> Iterator[Step]:
    """Induct on a variable that is an exponent or an index, from the least value that it may have."""
    if any(name.startswith("ih") for name in goal.hypotheses):
        return
    rules = list(_rules(goal))
    functions = {_function(rule.head) for rule in rules} | {
        name.rpartition(".")[0] for name in goal.equations
    }
    calls = [t for t in goal.target.parts() if t.args and (t.op in _BUILT_IN or _function(t) in functions)]
    indices = {name for t in calls for a in (t.args[1:] if t.op == "^" else t.args) for name in a.names()}
    deep = any(max(shifts := _shifts(rule)) - min(shifts) > 1 for rule in rules)
    orders = (2, 1) if deep else (1, 2) if any(t.op == "Nat.fib" for t in calls) else (1,)
    ih, small, large = (goal.name(stem) for stem in ("ih", "small", "large"))
    for n in (x for x in reversed(goal.numbers) if x.type == NAT and x.name in indices):
        low = int(goal.interval(n)[0])
        for start, order in itertools.product((low, low + 1, low + _LATER), orders):
            cost = 1 if start == low else 2
            if (start, order) == (0, 1):
                yield Step(f"induction {n} with", cases=("zero", f"succ {n} {ih}"), cost=cost)
            else:
                rule = f"Nat.{'two_step_' * (order == 2)}induction_from {start}"
                step = f"step {n} {large} {ih}{f' {ih}_next' * (order == 2)}"
                yield Step(f"induction {n} using {rule} with", cases=(f"base {n} {small}", step), cost=cost)
