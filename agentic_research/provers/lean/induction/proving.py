"""Prove a claim by induction, finding lemmas on the way."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from agentic_research.models.findings import Automation
from agentic_research.models.proof import Claim, Proof
from agentic_research.provers.lean import claims, lemmas, prelude
from agentic_research.provers.lean.attempts import attempt
from agentic_research.provers.lean.induction.naming import Names
from agentic_research.provers.lean.induction.search import Search, Task
from agentic_research.provers.lean.induction.theory import Definition, Theory
from agentic_research.provers.lean.induction.workbench import Goal, Workbench
from agentic_research.provers.lean.induction.writing import Writer
from agentic_research.provers.lean.session import Session
from agentic_research.provers.lean.text import Text
from agentic_research.provers.lean.worker import Failure

_NOTING_SECONDS = 0.3


async def begin(bench: Workbench, text: Text, source: str, names: Sequence[str]) -> tuple[Search, list[Any]]:
    """A search over the definitions that the `names` of a text need; and the theorems among the names."""
    own = set(lemmas.declared_in(source))
    foreign = [token for block in prelude.blocks() for token in block.tokens if token not in own]
    survey = await bench.survey(text, names, foreign)
    theory = Theory([Definition.read(described) for described in survey["definitions"]])
    return Search(bench, theory, Names(bench, source)), survey["theorems"]


async def prove_by_induction(session: Session, claim: Claim, seconds: float) -> Automation:
    """Returns at once unless the claim has a recursive definition, or inductive data other than numbers."""
    if claim.negated:
        return Automation()
    bench = Workbench(session, await claims.opening(session, claim), seconds)
    with suppress(Failure, TimeoutError):
        async with asyncio.timeout(seconds):
            text = await claims.stated(session, claim)
            search, [theorem] = await begin(bench, text, claim.source, [claim.name])
            goal = Goal.read(theorem)
            if _is_structural(goal, search.theory):
                return await _prove(search, claim, goal, list(goal.roles)[theorem["bound"] :])
    return Automation()


def _is_structural(goal: Goal, theory: Theory) -> bool:
    data = any(goal.roles[v.name] == "recursive" and v.type != "Nat" for v in goal.statement.variables)
    return data or any(d.recursive or d.predicate for d in theory.definitions.values())


async def _prove(search: Search, claim: Claim, goal: Goal, unbound: Sequence[str]) -> Automation:
    bench, root = search.bench, search.task(goal.statement)
    with suppress(TimeoutError):
        async with asyncio.timeout(bench.seconds_left - _NOTING_SECONDS):
            await search.prove(root)
    if not root.script:
        return Automation(notes=await _notes(search, root))
    writer = Writer(search)
    body = await writer.body(goal.statement, root.script, f"intro {' '.join(unbound)}\n" if unbound else "")
    proof = Proof(body=body, lemmas=await writer.lemmas(goal.statement, root.script))
    [checked] = await attempt(bench.session, claim, [proof], bench.seconds_left)
    if checked.complete:
        return Automation(proof=proof)
    return Automation(notes=(f"This proof by induction nearly checks:\n{proof.lemmas}\n{proof.body}",))


async def _notes(search: Search, root: Task) -> tuple[str, ...]:
    display = search.bench.display
    tried = ", ".join(f"`{path[0][0]}`" for path in root.attack.stuck)
    notes = [f"Induction found no proof. It tried: {tried or 'nothing to the end'}."]
    notes += [f"Induction was stuck at: {await display(goal)}" for goal in root.obstacles[:2]]
    for fact, lemma in list(search.theory.lemmas.items())[:12]:
        notes.append(f"Induction can prove: theorem {fact.name} {await display(lemma)}")
    unproved = sorted(
        (child for child in root.children if not child.script and child is not root),
        key=root.children.__getitem__,
    )
    notes += [
        f"This passed tests but is not proved: {await display(task.attack.statement)}"
        for task in unproved[:4]
    ]
    return tuple(notes)
