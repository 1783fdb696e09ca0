"""Vet a proposed lemma before any money goes to proving it, or before it is assumed."""

from collections.abc import Sequence
from dataclasses import dataclass

from agentic_research.models.answers import Lemma, Opinion, Theorem
from agentic_research.models.errors import BadInput
from agentic_research.models.inquiry import Finding, Goal
from agentic_research.models.proof import Claim, Rejection
from agentic_research.stages.bench import Bench
from agentic_research.stages.search import BRIEFLY, search


@dataclass(frozen=True)
class Vetted:
    """A lemma that elaborates and has no known counterexample."""

    goal: Goal
    found: Finding
    citation: str
    """Its source, if it is to be assumed."""


async def vet(bench: Bench, lemma: Lemma, ancestors: Sequence[Claim]) -> Vetted | Rejection:
    """Translate and test a lemma for the last of `ancestors`. Only lemmas of the first may be assumed."""
    parent = ancestors[-1]
    claim = await _translate(bench, lemma, parent.context)
    if isinstance(claim, Rejection):
        return Rejection(reason=f"{lemma.theorem}\ndoes not elaborate: {claim.reason}")

    def refused(why: str) -> Rejection:
        return Rejection(reason=f"{claim.statement}\nwas refused: {why}")

    if any(claim.proposition == ancestor.proposition for ancestor in ancestors):
        return refused("it restates the goal.")
    if any(claim.name == ancestor.name for ancestor in ancestors):
        return refused("its name is taken.")
    found = await search(bench, claim, bench.free_seconds(most=BRIEFLY), refute_first=bool(lemma.citation))
    goal = Goal(claim=claim, meaning=lemma.meaning, notes=found.notes)
    if found.decided:
        bench.keep(goal, found)
    if found.refuted:
        return refused(f"it is {found.summary}.")
    if found.proof or not lemma.citation or len(ancestors) > 1:
        return Vetted(goal, found, "")
    if await _follows(bench.at("forth"), parent, claim) and await _follows(bench.at("back"), claim, parent):
        return refused("it restates the goal.")
    opinion = await bench.ask("citation", Opinion, "judge", lemma=lemma, claim=claim, parent=parent)
    if opinion is None or not opinion.faithful:
        return refused(opinion.reason if opinion else "the check of its citation could not be read.")
    return Vetted(goal, found, lemma.citation)


async def _translate(bench: Bench, lemma: Lemma, context: str) -> Claim | Rejection:
    claim = await bench.elaborate(context, lemma.theorem)
    if isinstance(claim, Claim):
        return claim
    answer = await bench.ask(
        "theorem",
        Theorem,
        "formalize",
        meaning=lemma.meaning,
        context=context,
        choices=(),
        library=await bench.library([lemma.meaning], context) + await bench.near_names(claim.reason, context),
        objections=[f"{lemma.theorem}\n{claim.reason}"],
    )
    return await bench.at("again").elaborate(context, answer.theorem) if answer else claim


async def _follows(bench: Bench, claim: Claim, premise: Claim) -> bool:
    try:
        implication = await bench.assume(claim, [premise])
    except BadInput:
        return False
    return (await search(bench, implication, bench.free_seconds(most=BRIEFLY))).proof is not None
