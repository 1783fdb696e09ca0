"""The free searches: for a proof, for a counterexample, and for the laws of definitions."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import permutations
from typing import Any

from agentic_research.models.errors import BadInput
from agentic_research.models.findings import Automation, Law, Refutation
from agentic_research.models.proof import Claim, Proof
from agentic_research.provers.hol4 import claims
from agentic_research.provers.hol4.attempts import flaw
from agentic_research.provers.hol4.process import Failure, TimedOut, call
from agentic_research.provers.hol4.script import Script
from agentic_research.provers.hol4.session import Scope, Session
from agentic_research.provers.hol4.snippets import snippet

_ROUNDS = (0.4, 4.0)
"""Seconds for each tactic. Only those that ran out of time get a second round."""
_MOST_SIZE, _MOST_CASES = 200, 3000


async def parts(session: Session, claim: Claim) -> dict[str, Any]:
    """What a statement is made of."""
    place = await claims.place(session, claim)
    found: dict[str, Any] = await session.value(place.scope, call("Survey.parts", place.block))
    return found


def _tactics(made_of: Mapping[str, Any], hypotheses: Sequence[str]) -> Iterator[str]:
    """Tactics to try, cheapest and plainest first."""
    own = [*made_of["definitions"], *hypotheses]
    holes = {"definitions": ", ".join(own), "facts": ", ".join([*own, *made_of["library"]])}
    holes |= {"powers": snippet("powers"), "ring": snippet("ring")}
    numeric = [line for kind in made_of["numbers"] for line in snippet(kind, **holes).splitlines()]
    variables = made_of["inductive"][:4]
    yield from snippet("outright", **holes).splitlines()
    yield from numeric
    inductions, splits = (
        [snippet("openings", variable=x).splitlines()[n] for x in variables] for n in (0, 1)
    )
    schemes = [snippet("by_scheme", scheme=name) for name in made_of["schemes"]]
    algebra = snippet("algebra", **holes).splitlines()
    yield from algebra if made_of["arithmetic"] else ()
    plainest, *others = snippet("closings", **holes).splitlines()
    for closing in (plainest, algebra[0], *numeric, *others, *algebra[1:]):
        for opening in (*inductions, *schemes, *splits):
            yield f"{opening} >> {closing}"
    yield snippet("last_resort", **holes)


async def first_proof(session: Session, claim: Claim, tactics: Sequence[str], seconds: float) -> Proof | None:
    """Give the first of our own tactics that proves the claim."""
    end = time.monotonic() + seconds
    scope = (await claims.place(session, claim)).scope
    for limit in _ROUNDS:
        slow = []
        for tactic in tactics:
            if (left := end - time.monotonic()) <= 0:
                return None
            try:
                question = call(
                    "Walk.prove", False, claims.block(claim, tactic), False, seconds=min(limit, left)
                )
                if not flaw((await session.value(scope, question))["basis"], excused="unchecked "):
                    return Proof(body=tactic)
            except TimedOut:
                slow.append(tactic)
            except Failure:
                continue
        tactics = slow
    return None


async def automate(session: Session, claim: Claim, seconds: float) -> Automation:
    hypotheses = () if claim.negated else claims.meaning(claim).hypotheses
    try:
        tactics = list(dict.fromkeys(_tactics(await parts(session, claim), hypotheses)))
        if proof := await first_proof(session, claim, tactics, seconds):
            return Automation(proof=proof)
    except Failure as failure:
        return Automation(notes=(f"Automation could not run: {failure}",))
    return Automation(
        notes=(
            "The simplifier, decision procedures and METIS, alone or after one induction, found no proof.",
        )
    )


async def refute(session: Session, claim: Claim, given: Mapping[str, str], seconds: float) -> Refutation:
    """Evaluate instances in order of size. Variables that are `given` keep their values."""
    end, cases, unknown, size = time.monotonic() + seconds, 0, 0, -1
    if claim.negated:
        return Refutation(tested="the claim cannot be run: it is the negation of a universal statement")
    try:
        place = await claims.place(session, claim)
        while (
            size < _MOST_SIZE
            and cases < _MOST_CASES
            and unknown < 50 + cases
            and (left := end - time.monotonic()) > 0
        ):
            question = call("Testing.instances", place.block, list(given.items()), size + 1, seconds=left)
            found = await session.value(place.scope, question)
            cases, unknown, size = cases + found["held"], unknown + found["unknown"], size + 1
            if found["witness"] is not None:
                proof = await _disproof(session, claim, found["witness"], max(2.0, left))
                return Refutation(witness=dict(found["witness"]), proof=proof, cases=cases + 1)
            if not found["loose"]:
                break
    except TimedOut:
        pass
    except Failure as failure:
        return Refutation(tested=f"the claim cannot be run: {failure}")
    if unknown and not cases:
        return Refutation(tested="the claim cannot be run: EVAL gives it no truth value")
    return Refutation(tested=f"{cases:,} case{'s' * (cases != 1)}, of size up to {max(size, 0)}", cases=cases)


async def _disproof(
    session: Session, claim: Claim, witness: Sequence[Sequence[str]], seconds: float
) -> Proof | None:
    definitions = ", ".join((await parts(session, claim))["definitions"])
    tactics = snippet("refuting", definitions=definitions).splitlines()
    if values := ", ".join(f"‘{value}’" for _, value in witness):
        tactics = [snippet("at_witness", values=values, finish=tactic) for tactic in tactics]
    return await first_proof(session, claim.negation(), tactics, seconds)


async def after(session: Session, definitions: str, *, trusted: bool) -> Scope:
    """The scope at the end of some definitions. Raises `Failure` if one of them does not check."""
    text = claims.headed(definitions)
    script = await Script.read(session, text + "\n")
    scope = script.scope(
        len(script.declarations), len(text) - (0 if trusted else len(definitions)), seconds=30
    )
    if error := script.complaint() or await claims.first_error(session, script, scope):
        raise Failure(error)
    return scope


async def laws(session: Session, definitions: str, seconds: float) -> list[Law]:
    """Try familiar shapes of law on each function and pair of functions, and keep those that pass tests."""
    end = time.monotonic() + seconds
    try:
        functions = await session.value(
            await after(session, definitions, trusted=True), call("Survey.functions", ())
        )
    except Failure as failure:
        raise BadInput(str(failure)) from None
    names = [name for name, arity in functions if arity and re.fullmatch(r"[A-Za-z]\w*", name)]
    shapes = [snippet("laws", f=f) for f in names] + [
        snippet("laws_of_two", f=f, g=g) for f, g in permutations(names, 2)
    ]
    found: list[Law] = []
    for term in "\n".join(shapes).splitlines():
        if (left := end - time.monotonic()) <= 0:
            break
        with suppress(BadInput):  # Most shapes do not fit the functions' types.
            claim = await claims.restated(session, definitions, f"law{len(found) + 1}", term)
            tested = await refute(session, claim, {}, min(0.15, left))
            if tested.witness is None and tested.cases:
                found.append(Law(claim=claim, proof=(await automate(session, claim, min(1.0, left))).proof))
    return found
