"""Telling when one statement adds nothing to another."""

from agentic_research.models.formula import COMPARISONS, RELATIONS, Formula, Node, apply
from agentic_research.provers.conditions import Facts, orientations
from agentic_research.symbolic.exact import Evaluator
from agentic_research.symbolic.samples import points


def restates(formula: Formula, given: list[Node], claim: Node) -> bool:
    """Whether to claim this from `given` is to say the same twice, as with `a - b ≥ 0` from `a ≥ b`."""
    if claim in given:
        return True
    if not (_is_bare(claim) and all(map(_is_bare, given))):
        return False
    alone = Formula(variables=formula.variables, hypotheses=tuple(given), conclusion=claim)
    evaluator = Evaluator()
    return all(evaluator.verdict(alone, point) for point in points(alone))


def narrowed(formula: Formula, conditions: list[Node]) -> Formula:
    """The formula under more conditions, without the hypotheses that those make needless."""
    facts = Facts.of(formula.model_copy(update={"hypotheses": tuple(conditions)}))
    kept = tuple(h for h in formula.hypotheses if not _is_evident(facts, h))
    return formula.model_copy(update={"hypotheses": kept}).assuming(*conditions)


def _is_evident(facts: Facts, node: Node) -> bool:
    tests = {"gt": facts.positive, "ge": facts.nonnegative, "ne": facts.nonzero}
    evident = any(op in tests and tests[op](apply("sub", a, b)) for op, a, b in orientations(node))
    return evident and _is_bare(node)


def _is_bare(node: Node) -> bool:
    """Whether it only states a condition on letters, and computes nothing from them."""
    if node.op in ("not", "and", "or"):
        return all(map(_is_bare, node.args))
    inner = [part for arg in node.args for part in arg.walk()]
    letters = [part for part in inner if part.op == "variable"]
    plain = ("variable", "add", "sub", "neg") if node.op in COMPARISONS else ("variable",)
    return (
        node.op in RELATIONS
        and len(letters) == len(set(letters))
        and all(part.op in plain or not (part.free() or part.op == "term") for part in inner)
    )
