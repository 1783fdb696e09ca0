"""Closed forms fitted to exact values: linear dependences that hold at far more values than they need."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from agentic_research.models.formula import Node, apply, number
from agentic_research.provers.conditions import shifted
from agentic_research.symbolic.exact import Evaluator, Undefined, Unknown, Value
from agentic_research.symbolic.samples import constant

Values = Mapping[int, Value]
Polynomial = list[Fraction]
"""Coefficients, from the constant one up."""

SPARE = 5
"""How many more values than unknowns a fit needs."""
MAX_ORDER = 12
MAX_DEGREE = 4
ONE = number(1)
PRIME = 2**61 - 1


def closed_form(values: Values, n: Node, hints: Sequence[Node] = ()) -> Node | None:
    """An expression in `n` with these values. `hints` are factors that it may have."""
    return _exponential(values, n) or _quotient(values, n, hints)


def _dependence(rows: Sequence[Sequence[Value]]) -> list[Fraction] | None:
    """Weights, the last that is not 0 being 1, that make every row sum to 0."""
    width = len(rows[0]) if rows else 0
    if len(rows) < width + SPARE or _independent(rows[: width + SPARE]):
        return None
    matrix = [list(map(Fraction, row)) for row in rows[: width + SPARE]]
    for column in range(width):
        pivot = next((at for at in range(column, len(matrix)) if matrix[at][column]), None)
        if pivot is None:
            weights = [-row[column] for row in matrix[:column]] + [Fraction(1)]
            weights += [Fraction(0)] * (width - len(weights))
            fits = all(sum(w * x for w, x in zip(weights, row, strict=True)) == 0 for row in rows)
            return weights if fits else None
        lead = [x / matrix[pivot][column] for x in matrix[pivot]]
        matrix[pivot] = matrix[column]
        matrix = [[x - row[column] * y for x, y in zip(row, lead, strict=True)] for row in matrix]
        matrix[column] = lead
    return None


def _independent(rows: Sequence[Sequence[Value]]) -> bool:
    """Most guesses fail, and modulo a prime they fail quickly, however long their fractions are."""
    matrix = [[x.numerator * pow(x.denominator, PRIME - 2, PRIME) % PRIME for x in row] for row in rows]
    while matrix[0]:
        lead = next((row for row in matrix if row[0]), None)
        if lead is None:
            return False
        matrix = [
            [(x * lead[0] - y * row[0]) % PRIME for x, y in zip(row, lead, strict=True)][1:] for row in matrix
        ]
    return True


def _column(factor: Node, n: Node, values: Values) -> dict[int, Value]:
    evaluator = Evaluator()
    return {at: evaluator.value(factor, {n.name: at}) for at in values}


def _divide(polynomial: Polynomial, divisor: Sequence[Value]) -> Polynomial | None:
    rest, quotient = list(polynomial), []
    while len(rest) >= len(divisor):
        quotient.append(rest[-1] / divisor[-1])
        for at, coefficient in enumerate(reversed(divisor), 1):
            rest[-at] -= quotient[-1] * coefficient
        rest.pop()
    return quotient[::-1] if quotient and not any(rest) else None


def _roots(polynomial: Polynomial) -> tuple[list[Fraction], Polynomial]:
    """The small rational roots, repeated ones included, and the factor that is left."""
    roots = []
    scale = math.lcm(*(c.denominator for c in polynomial))
    lowest, highest = (next(c for c in order if c) * scale for order in (polynomial, polynomial[::-1]))
    tops, bottoms = ([d for d in range(1, 101) if end % d == 0] for end in (lowest, highest))
    candidates = {
        Fraction(sign * top, bottom) for top in (0, *tops) for bottom in bottoms for sign in (1, -1)
    }
    for root in sorted(candidates, key=lambda r: (r.denominator, abs(r), r)):
        while quotient := _divide(polynomial, [-root, 1]):
            roots.append(root)
            polynomial = quotient
    return roots, polynomial


def _exponential(values: Values, n: Node) -> Node | None:
    """A sum of polynomials times powers or Fibonacci numbers, as linear recurrences have."""
    for order in range(MAX_ORDER + 1):
        windows = [range(at, at + order + 1) for at in values]
        characteristic = _dependence([[values[i] for i in w] for w in windows if all(i in values for i in w)])
        if characteristic:
            break
    else:
        return None
    roots, rest = _roots(characteristic)
    factors = [
        ONE if r == 1 else apply("pow", constant(r), n) for r in sorted(filter(None, roots), reverse=True)
    ]
    for index, divisor in (
        (n, [-1, -1, 1]),
        (apply("mul", 2, n), [1, -3, 1]),
        (apply("mul", 3, n), [-1, -4, 1]),
    ):
        while quotient := _divide(rest, divisor):
            factors += [apply("fib", shifted(index, 1)), apply("fib", index)]
            rest = quotient
    factors.sort(key=lambda factor: factor == ONE)
    fits = filter(None, (_combination(values, n, choice) for choice in _variants(factors, n)))
    return min(fits, key=lambda fit: (sum(node.op == "mul" for node in fit.walk()), size(fit)), default=None)


def _variants(factors: list[Node], n: Node) -> Iterator[list[Node]]:
    """The same factors at later indices, which may be shorter: 2^(n + 1), fib(n + 2), fib(n) fib(n + 1)."""
    yield factors
    for by in (1, 2):
        yield [apply(f.op, *f.args[:-1], shifted(f.args[-1], by)) if f.args else f for f in factors]
    if apply("fib", apply("mul", 2, n)) in factors:
        this, after = apply("fib", n), apply("fib", shifted(n, 1))
        products = [apply("mul", this, after), apply("pow", this, 2), apply("pow", after, 2)]
        yield products + [f for f in factors if f == ONE or (f.op == "pow" and f.args[0] != number(-1))]


def _combination(values: Values, n: Node, factors: list[Node]) -> Node | None:
    """A factor that is there j times gets a polynomial of degree j - 1."""
    terms = [(factor, factors[:at].count(factor)) for at, factor in enumerate(factors)]
    with suppress(Unknown):
        columns = {factor: _column(factor, n, values) for factor in factors}
        weights = _dependence([[columns[f][at] * at**j for f, j in terms] + [-v] for at, v in values.items()])
        if weights and weights[-1]:
            pairs = list(zip(factors, weights, strict=False))
            return _over_one_denominator(
                {f: [w for g, w in pairs if g == f] for f in columns}, [Fraction(1)], n
            )
    return None


def _quotient(values: Values, n: Node, hints: Sequence[Node]) -> Node | None:
    """A rational function, or (P g + S) / Q for polynomials P, S and Q and a factor g such as n!."""
    for degree in range(MAX_DEGREE + 3):
        powers = range(degree + 1)
        if found := _dependence([[at**j * x for x in (1, -v) for j in powers] for at, v in values.items()]):
            return _over_one_denominator({ONE: found[: degree + 1]}, found[degree + 1 :], n)
    factorials = [apply("factorial", shifted(n, by)) for by in (0, 1)]
    double = apply("mul", 2, n)
    factors = [*factorials, *(apply("div", 1, f) for f in factorials), apply("choose", double, n), *hints]
    factors += [apply("mul", apply("pow", base, n), factorials[0]) for base in (2, 3, -1)]
    factors += [apply("div", apply("factorial", double), apply("mul", apply("pow", 2, n), factorials[0]))]
    factors += [apply("div", apply("choose", double, n), apply("pow", 4, n)), apply("pow", 2, n)]
    columns = {}
    for factor in factors:
        with suppress(Unknown, Undefined):
            columns[factor] = _column(factor, n, values)
    for degree in range(MAX_DEGREE):
        for factor, column in columns.items():
            rows = [
                [at**j * x for x in (column[at], 1, -v) for j in range(degree + 1)]
                for at, v in values.items()
            ]
            found = _dependence(rows) or []
            scaled, plain, divisor = (found[at * (degree + 1) :][: degree + 1] for at in range(3))
            if any(divisor):
                return _over_one_denominator({factor: scaled, ONE: plain}, divisor, n)
    return None


def size(node: Node) -> int:
    return sum(1 for _ in node.walk())


def product(factors: Sequence[Node]) -> Node:
    distinct = [
        f if factors.count(f) == 1 else apply("pow", f, factors.count(f))
        for f in dict.fromkeys(factors)
        if f != ONE
    ]
    return reduce(lambda a, b: apply("mul", a, b), distinct) if distinct else ONE


def _total(terms: Sequence[tuple[Fraction, list[Node]]]) -> Node:
    """The sum of products with whole coefficients, led by a positive one if there is one."""
    total = None
    for coefficient, factors in sorted((t for t in terms if t[0]), key=lambda t: t[0] < 0 and t is terms[0]):
        top, bottom = factors, []
        if factors and factors[-1].op == "div":
            top, bottom = [*factors[:-1], factors[-1].args[0]], [factors[-1].args[1]]
        term = product([number(abs(int(coefficient))), *top])
        term = apply("div", term, *bottom) if bottom else term
        if total:
            total = apply("add" if coefficient > 0 else "sub", total, term)
        else:
            total = term if coefficient > 0 else apply("neg", term)
    return total or number(0)


def _factored(polynomial: Polynomial, n: Node) -> tuple[Fraction, list[Node]]:
    """A constant, and factors with whole coefficients."""
    roots, rest = _roots(polynomial)
    while not rest[-1]:
        rest.pop()
    content = Fraction(math.gcd(*(c.numerator for c in rest)), math.lcm(*(c.denominator for c in rest)))
    content *= 1 if rest[-1] > 0 else -1
    parts = [[Fraction(-root.numerator), Fraction(root.denominator)] for root in roots]
    parts.append([c / content for c in rest])
    factors = [_total([(c, [n] * j) for j, c in reversed(list(enumerate(part)))]) for part in parts]
    return content / math.prod(root.denominator for root in roots), factors


def _over_one_denominator(numerator: dict[Node, Polynomial], divisor: Polynomial, n: Node) -> Node:
    scale, below = _factored(divisor, n)
    terms = []
    for factor, polynomial in numerator.items():
        if any(polynomial):
            coefficient, factors = _factored(polynomial, n)
            terms.append((coefficient / scale, [*factors, factor]))
    common = math.lcm(*(coefficient.denominator for coefficient, _ in terms))
    top, bottom = _total([(c * common, factors) for c, factors in terms]), product([number(common), *below])
    return top if bottom == ONE else apply("div", top, bottom)
