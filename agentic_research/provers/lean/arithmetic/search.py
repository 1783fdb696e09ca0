"""Search by iterative deepening over the steps that the methods propose."""

import asyncio
import itertools
import textwrap
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from dataclasses import dataclass, field

from agentic_research.models.findings import Automation
from agentic_research.models.proof import Claim, Proof
from agentic_research.provers.lean import claims
from agentic_research.provers.lean.arithmetic import (
    cases,
    divisors,
    inequalities,
    logic,
    residues,
    rewriting,
    sequences,
)
from agentic_research.provers.lean.arithmetic.goals import Goal, Step
from agentic_research.provers.lean.arithmetic.values import value
from agentic_research.provers.lean.attempts import attempt
from agentic_research.provers.lean.session import Session, milliseconds
from agentic_research.provers.lean.worker import Failure

SIMPLIFICATIONS: tuple[Callable[[Goal], Iterator[str]], ...] = (
    logic.take_apart,
    rewriting.exact_subtractions,
    sequences.unfold,
    divisors.known_facts,
)
"""The first of these that works is never taken back."""

METHODS: tuple[Callable[[Goal], Iterator[Step]], ...] = (
    logic.absurdity,
    cases.enumerate_all,
    residues.residues,
    logic.branch,
    logic.witnesses,
    logic.counter_instance,
    rewriting.guard_subtractions,
    sequences.unroll,
    sequences.instantiate,
    sequences.induction,
    rewriting.clear_denominators,
    rewriting.expand_powers,
    divisors.name_gcd,
    divisors.quotient,
    residues.prime_residues,
    rewriting.name_subtractions,
    rewriting.split_piecewise,
    inequalities.products,
    residues.obstruction,
    logic.contradict,
    cases.bound,
    divisors.divisor_cases,
    cases.each_value,
    inequalities.compare,
)

_DEEPEST = 4
_LONGEST_PATH = 30
_TACTIC_SECONDS = 1.0
_HINTED_SECONDS = 4.0
_POLISH_SECONDS = 0.4


@dataclass
class Node:
    """A goal, the way to it, and all that has been found out about it."""

    goal: Goal
    path: tuple[tuple[Step, int], ...] = ()
    proof: str | None = None
    branches: list[tuple[Step, list["Node"]]] = field(default_factory=list)
    pending: AsyncIterator[tuple[Step, list["Node"]]] | None = None
    deeper: bool = False
    """Whether a greater depth would allow more to be tried."""


class Search:
    def __init__(self, session: Session, claim: Claim, seconds: float) -> None:
        self.session, self.claim = session, claim
        self.deadline = time.monotonic() + seconds

    async def run(
        self, path: Sequence[tuple[Step, int]], tactics: Sequence[str], seconds: float
    ) -> list[list[Goal] | None]:
        """The goals that each tactic leaves, or None where it fails, up to the first that leaves none."""
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        route = [(step.runnable, index) for step, index in path]
        opening = await claims.opening(self.session, self.claim, *(tactic for tactic, _ in route), *tactics)
        text = claims.with_proof(opening, self.claim, Proof(body="sorry"), trusted=True)
        sent: list[object] = []
        fields = {"theorem": claims.theorem_name(self.claim), "ms": milliseconds(min(seconds, left))}
        try:
            await self.session.ask("subgoals", text, sent.append, path=route, tactics=tactics, **fields)
        except Failure as failure:
            sent.append(str(failure))
        return [list(map(Goal.read, goals)) if isinstance(goals, list) else None for goals in sent]

    async def take(self, node: Node, step: Step, seconds: float = _HINTED_SECONDS) -> list[Node] | None:
        if any(
            step.lemma == old.lemma if step.lemma else step == old and not step.tactic.startswith(_REPEATABLE)
            for old, _ in node.path
        ):
            return None
        goals = (await self.run(node.path, [step.runnable], seconds))[-1]
        if goals is None or await asyncio.to_thread(any, (goal.false for goal in goals)):
            return None
        return [Node(goal, (*node.path, (step, index))) for index, goal in enumerate(goals)]

    async def expand(self, node: Node) -> AsyncIterator[tuple[Step, list[Node]]]:
        """The steps that work on a goal, each with the goals that it leaves."""
        goal = node.goal
        for tactic in (tactic for simplify in SIMPLIFICATIONS for tactic in simplify(goal)):
            if (children := await self.take(node, step := Step(tactic, cost=0))) is not None:
                yield step, children
                return
        tactics = list(_finishers(goal))
        outcomes = await self.run(node.path, tactics, _TACTIC_SECONDS)
        if outcomes[-1] == []:
            yield Step(tactics[len(outcomes) - 1]), []
        proposed = (step for method in METHODS for step in method(goal))
        while proposal := await asyncio.to_thread(next, proposed, None):
            if (children := await self.take(node, proposal)) is not None:
                yield proposal, children

    async def solve(self, node: Node, depth: int) -> bool:
        if node.proof or len(node.path) > _LONGEST_PATH:
            return bool(node.proof)
        node.pending, node.deeper = node.pending or self.expand(node), False
        for index in itertools.count():
            if index == len(node.branches):
                if (found := await anext(node.pending, None)) is None:
                    break
                node.branches.append(found)
            step, children = node.branches[index]
            if children and step.cost > depth:
                node.deeper = True
                continue
            for child in children:
                if not await self.solve(child, depth - step.cost):
                    node.deeper |= child.deeper
                    break
            else:
                node.proof = _script(step, [child.proof or "" for child in children])
                return True
        return False

    async def polish(self, script: str) -> Proof | None:
        """Check the script as a whole, and drop the lines that it can do without."""
        lines = script.split("\n")
        whole = await attempt(self.session, self.claim, [_proof(lines)], 2 * _HINTED_SECONDS)
        if not whole[0].complete:
            return None
        end = min(self.deadline, time.monotonic() + _POLISH_SECONDS)
        for index in reversed(range(len(lines) - 1)):
            if (left := end - time.monotonic()) > 0 and lines[index].lstrip().startswith(_OPTIONAL):
                block = itertools.takewhile(
                    lambda line, i=index: _indent(line) > _indent(lines[i]), lines[index + 1 :]
                )
                shorter = lines[:index] + lines[index + 1 + len(list(block)) :]
                if (await attempt(self.session, self.claim, [_proof(shorter)], left))[0].complete:
                    lines = shorter
        return _proof(lines)


_REPEATABLE = (
    "constructor",
    "left",
    "right",
    "expose_names",
    "obtain",
    "subst",
    "specialize",
    "rewrite",
    "intro",
)
_OPTIONAL = ("have ", "rewrite ", "obtain ", "specialize ", "subst ", "expose_names")


def _finishers(goal: Goal) -> Iterator[str]:
    definitions = dict.fromkeys(name.rpartition(".")[0] for name in goal.equations)
    if not goal.target.names() and value(goal.target) is not False:
        yield "decide +kernel"
    yield "omega"
    yield f"grind [{', '.join(definitions)}]" if definitions else "grind"
    if goal.parts("Finset.sum", "Finset.prod", "Nat.fib", "Nat.choose", "Nat.factorial", "Nat.gcd"):
        yield "rfl"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _proof(lines: Sequence[str]) -> Proof:
    return Proof(body="by\n" + textwrap.indent("\n".join(lines), "  "))


def _under(head: str, script: str) -> str:
    return f"{head}\n{textwrap.indent(script, '  ')}" if "\n" in script else f"{head} {script}"


def _script(step: Step, proofs: Sequence[str]) -> str:
    """A step followed by the proofs of the goals that it leaves."""
    if step.lemma:
        return f"{_under(f'{step.tactic} := by', proofs[0])}\n{proofs[1]}"
    if step.cases:
        rest = [_under(f"| {case} =>", proof) for case, proof in zip(step.cases, proofs, strict=True)]
    elif len(proofs) > 1 and len(set(proofs)) == 1:
        rest = [_under("all_goals", proofs[0])]
    elif len(proofs) > 1:
        rest = [f"· {textwrap.indent(proof, '  ')[2:]}" for proof in proofs]
    else:
        rest = list(proofs)
    return "\n".join([step.tactic, *rest])


def _stuck(node: Node) -> Iterator[str]:
    """For each first move, the goal on which it failed."""
    while len(node.branches) == 1 and len(node.branches[0][1]) == 1:
        node = node.branches[0][1][0]
    for step, children in node.branches[:3]:
        if left := next((child for child in children if not child.proof), None):
            yield f"After `{step.tactic.splitlines()[0]}`, no way was found to show `{left.goal.target}`."


async def prove_by_arithmetic(session: Session, claim: Claim, seconds: float) -> Automation:
    search = Search(session, claim, seconds)
    root = None
    try:
        goals = (await search.run((), ["skip"], _HINTED_SECONDS))[-1]
        if not goals or not any(
            part.op == "number" or part.type in ("Nat", "Int", "Rat") or part.op in "≤<∀∃"
            for part in goals[0].parts()
        ):
            return Automation()
        if await asyncio.to_thread(lambda: goals[0].false):
            return Automation(notes=("The claim seems to fail at small values, so no proof was sought.",))
        root = Node(goals[0])
        for depth in range(1, _DEEPEST + 1):
            if await search.solve(root, depth):
                return Automation(proof=await search.polish(root.proof or ""))
            if not root.deeper:
                break
        ending = "ran out of methods"
    except TimeoutError:
        ending = "ran out of time"
    tried = f"The arithmetic search (bounds, residues, divisors, induction, products and squares) {ending}."
    return Automation(notes=(tried, *(_stuck(root) if root else ())))
