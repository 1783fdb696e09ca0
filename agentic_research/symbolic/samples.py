"""The points at which a formula is tried, smallest first."""

import random
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product

from agentic_research.models.formula import Domain, Formula, Node, apply, number
from agentic_research.symbolic.exact import Evaluator, Point, Unknown, Value

MAX_POINTS = 900
LINE = 600
"""How many values a lone variable takes."""
FRACTIONS = [Fraction(*pair) for pair in ((1, 2), (3, 2), (1, 10), (1, 3), (9, 10), (5, 2), (1, 4), (11, 10))]


def _values(domain: Domain) -> Iterator[Value]:
    yield 0
    for size in range(1, LINE):
        values: list[Value] = [size, *FRACTIONS[size - 1 : size]] if domain > Domain.INTEGER else [size]
        for value in values:
            yield from (value,) if domain == Domain.NATURAL else (value, -value)


def points(formula: Formula) -> list[Point]:
    """A grid about the origin, widened to the formula's own constants, where the hypotheses hold."""
    count = len(formula.variables)
    width = min(LINE, int(MAX_POINTS ** (1 / max(count, 1))) + 1)
    constants = sorted({node.value for node in formula.walk() if node.value >= width // 4})[:2]
    near = [constant + step for constant in constants for step in range(-1, 30 if count == 1 else 2)]
    axes = [list(dict.fromkeys([*islice(_values(v.domain), width), *near])) for v in formula.variables]
    grid = sorted(
        islice(product(*axes), 4 * MAX_POINTS), key=lambda values: [_size(values), *map(abs, values)]
    )
    if count > 1:
        # The grid is narrow in several variables, and alone it would suggest patterns that end at its edge.
        rng = random.Random(0)
        lines = [list(islice(_values(v.domain), 60)) for v in formula.variables]
        scattered = (tuple(rng.choice(line) for line in lines) for _ in range(MAX_POINTS))
        grid = list(dict.fromkeys([*grid, *scattered]))
    evaluator = Evaluator(formula.recurrences, steps=100_000)
    found: list[Point] = []
    for values in grid:
        point = {v.name: value for v, value in zip(formula.variables, values, strict=True)}
        try:
            if all(evaluator.holds(hypothesis, point) for hypothesis in formula.hypotheses):
                found.append(point)
        except Unknown:
            continue
    return found


def _size(values: tuple[Value, ...]) -> int:
    return sum(abs(value.numerator) + value.denominator for value in values)


def constant(value: Value) -> Node:
    return number(int(value)) if value.denominator == 1 else apply("div", value.numerator, value.denominator)


def described(point: Point) -> str:
    values = ", ".join(map(str, point.values()))
    return f"({values})" if len(point) > 1 else values


def named(point: Point) -> str:
    return f"({', '.join(point)})" if len(point) > 1 else "".join(point)
