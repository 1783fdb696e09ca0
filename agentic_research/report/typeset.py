"""A formula as a sentence with TeX between dollar signs, which every format then treats as it does prose."""

from itertools import groupby

from agentic_research.models.formula import Formula, Node, Recurrence
from agentic_research.symbolic.display import ATOM, CONNECTIVES, POWER, PRODUCT, SUM, at_offset

SIGNS = {"eq": "=", "ne": r"\ne", "lt": "<", "le": r"\le", "gt": ">", "ge": r"\ge", "divides": r"\mid"}
OPERATOR = SUM - 1
"""A big sum reaches to the right, and so needs brackets before anything else."""


def sentence(formula: Formula, *, display: bool = False, brief: bool = False) -> str:
    """The whole claim. A `brief` one leaves out the domains if the user did."""
    stated = not brief or any(each.name not in formula.unstated for each in formula.variables)
    groups = groupby(formula.variables if stated else (), lambda each: each.domain)
    scope = " and ".join(rf"${', '.join(map(tex, names))} \in {domain.symbol}$" for domain, names in groups)
    given = " and ".join(_clause(each, CONNECTIVES["and"][1]) for each in formula.hypotheses)
    opening = f"For all {scope}{' such that ' * bool(given)}{given}, " if scope else ""
    opening = opening or (f"If {given}, then " if given else "")
    claim = _words(formula.conclusion)[0]
    if display and claim.count("$") == 2 and claim[0] == claim[-1] == "$":
        claim = f"${claim}$"
    return "".join([*map(_definition, formula.recurrences), opening, claim])


def _definition(rule: Recurrence) -> str:
    name, index = _name(rule.name), _name(rule.index)
    initial = [f"${name}_{{{at}}} = {tex(value)}$" for at, value in enumerate(rule.initial, rule.start)]
    step = tex(at_offset(rule.step, rule.index, -rule.start))
    return f"Let {', '.join(initial)} and ${name}_{{{index} + {len(initial)}}} = {step}$. "


def _clause(node: Node, level: int) -> str:
    words, binding = _words(node)
    return words if binding >= level else f"({words})"


def _words(node: Node) -> tuple[str, int]:
    negated = node.op == "not"
    atom = node.args[0] if negated else node
    match atom.op, atom.args:
        case (("prime" | "even" | "odd" | "integer"), (a,)):
            return f"${tex(a)}$ is {'not ' * negated}{'an ' * (atom.op == 'integer')}{atom.op}", ATOM
        case "congruent", (a, b, modulus):
            return rf"${tex(a)} {'≢' if negated else '≡'} {tex(b)} \pmod{{{tex(modulus)}}}$", ATOM
        case "divides", (a, b) if negated:
            return rf"${tex(a)} \nmid {tex(b)}$", ATOM
        case _ if negated:
            return f"not ({_words(atom)[0]})", ATOM
        case op, (a, b) if op in SIGNS:
            return f"${tex(a)} {SIGNS[op]} {tex(b)}$", ATOM
        case op, (a, b) if op in CONNECTIVES:
            word, level = CONNECTIVES[op]
            left, right = (
                _clause(part, level if op == part.op in ("and", "or") else ATOM) for part in (a, b)
            )
            return f"{left} {'if and only if' if op == 'iff' else word} {right}", level
        case (("forall" | "exists"), (body,)):
            opening = "for all {}, " if node.op == "forall" else "there exists {} such that "
            return opening.format(rf"${_name(node.name)} \in {node.domain.symbol}$") + _words(body)[0], 0
    return f"${tex(node)}$", ATOM


def tex(node: Node) -> str:
    """An expression."""
    return _tex(node)[0]


def _name(name: str) -> str:
    letter, _, index = name.partition("_")
    return f"{letter}_{{{index}}}" if index else letter


def _within(node: Node, level: int) -> str:
    source, binding = _tex(node)
    return source if binding >= level else _bracketed(source)


def _bracketed(source: str) -> str:
    tall = any(command in source for command in (r"\frac", r"\binom", r"\sum", r"\prod"))
    return rf"\left({source}\right)" if tall else f"({source})"


def _tex(node: Node) -> tuple[str, int]:
    match node.op, node.args:
        case (("number" | "variable"), _):
            return _name(node.name) or str(node.value), ATOM
        case (("add" | "sub"), (a, b)):
            return f"{_within(a, SUM)} {'+' if node.op == 'add' else '-'} {_within(b, PRODUCT)}", SUM
        case "neg", (a,):
            return f"-{_within(a, PRODUCT)}", SUM
        case "mul", (a, b):
            left, right = _within(a, PRODUCT), _within(b, PRODUCT)
            dotted = right[0].isdigit() or right.startswith(r"\frac") or left[-1] == "!"
            return left + (r" \cdot " if dotted else " ") + right, PRODUCT
        case "div", (a, b):
            return rf"\frac{{{tex(a)}}}{{{tex(b)}}}", PRODUCT
        case "mod", (a, b):
            return rf"{_within(a, POWER)} \bmod {_within(b, POWER)}", OPERATOR
        case "pow", (a, b):
            return f"{_within(a, ATOM)}^{{{tex(b)}}}", POWER
        case "factorial", (a,):
            return f"{_within(a, ATOM)}!", POWER
        case (("sum" | "prod"), (first, last, body)):
            term = tex(body) if body.op in ("sum", "prod") else _within(body, PRODUCT)
            return rf"\{node.op}_{{{_name(node.name)} = {tex(first)}}}^{{{tex(last)}}} {term}", OPERATOR
        case (("term" | "fib"), (a,)):
            return f"{'F' if node.op == 'fib' else _name(node.name)}_{{{tex(a)}}}", ATOM
        case "choose", (a, b):
            return rf"\binom{{{tex(a)}}}{{{tex(b)}}}", POWER
        case "sqrt", (a,):
            return rf"\sqrt{{{tex(a)}}}", POWER
        case "abs", (a,):
            return rf"\left|{tex(a)}\right|", ATOM
        case "floor", (a,):
            return rf"\left\lfloor {tex(a)}\right\rfloor", ATOM
    return rf"\operatorname{{{node.op}}}{_bracketed(', '.join(map(tex, node.args)))}", POWER
