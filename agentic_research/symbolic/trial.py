"""A claim tried at many points, and an account of its failures that claims no more than was seen."""

from fractions import Fraction

from agentic_research.models.formula import Domain, Formula
from agentic_research.symbolic.display import listed, text
from agentic_research.symbolic.exact import Evaluator, Point, Undefined
from agentic_research.symbolic.samples import described, named, points

SHOWN = 5
NUDGES = (Fraction(1, 100), Fraction(1, 10**6))


class Trial:
    """Where a claim held, where it failed, and which failures were for want of a value."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.held: list[Point] = []
        self.failed: list[Point] = []
        self.gaps: list[tuple[Point, Undefined]] = []
        self._evaluator = Evaluator(formula.recurrences, steps=120_000)
        for point in points(formula):
            self._try(point)
        # What looks like a lone failure may be an interval that is narrower than the grid.
        dense = [v.name for v in formula.variables if v.domain > Domain.INTEGER]
        for nudge in NUDGES:
            lone = self.failed if len(self.failed) <= 2 else []
            for point in [{**p, x: p[x] + by} for p in lone for x in dense for by in (nudge, -nudge)]:
                self._try(point)

    def _try(self, point: Point) -> None:
        if (verdict := self._evaluator.verdict(self.formula, point)) is not None:
            (self.held if verdict else self.failed).append(point)
            if not verdict and self._evaluator.gap:
                self.gaps.append((point, self._evaluator.gap))

    def failures(self) -> str:
        undefined = [point for point, _ in self.gaps]
        false = [point for point in self.failed if point not in undefined]
        reasons = dict.fromkeys(gap.why.format(text(gap.node)) for _, gap in self.gaps)
        lacking = f"{' or '.join(reasons)}{_at(undefined)}" if undefined else ""
        only = "only " * bool(self.held)
        if not false:
            account = f"fails {only}{lacking}"
        elif undefined:
            account = f"false{_at(false)}; also fails {lacking}"
        elif only and len(false) == 1 and not any(false[0].values()):
            account = f"fails only{_at(false)}"
        else:
            account = f"false{_at(false)}"
        tried = len(self.held) + len(self.failed)
        if not self.formula.variables:
            return account
        if self.held:
            return f"{account}, of the {tried:,} cases tried"
        return f"{account}, which is {'every' if tried > 1 else 'the one'} case tried"


def _at(where: list[Point]) -> str:
    if not where[0]:
        return ""
    shown = [described(point) for point in where[:SHOWN]]
    if where[SHOWN:]:
        shown.append(f"{len(where) - SHOWN:,} more")
    return f" at {named(where[0])} = {listed(shown)}"
