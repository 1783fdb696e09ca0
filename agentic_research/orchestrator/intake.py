"""Tell what the user's text is: the prover's source, notation or prose."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from agentic_research.models.errors import BadInput, NotSource
from agentic_research.models.inquiry import Conjecture
from agentic_research.models.proof import Claim, Proof
from agentic_research.orchestrator.machine import Stage, within
from agentic_research.orchestrator.thread import Idea, Thread
from agentic_research.provers.backend import Cursor
from agentic_research.stages.bench import Bench

if TYPE_CHECKING:
    from agentic_research.symbolic.notation import Reading

NEEDS_MODEL = (
    "Reading prose takes a model. To set one up, set ANTHROPIC_API_KEY or choose a --provider, and leave out "
    "--no-model. Or write the idea as a formula, such as: sum(2*k - 1, k = 1..n) = n^2"
)


def cursor(bench: Bench) -> Cursor:
    """Open a view of the user's text."""
    request = bench.run.request
    return bench.prover.cursor(request.text, Path(request.path) if request.path else None)


async def intake(bench: Bench) -> tuple[Thread, list[str]]:
    """Give the thread that a run starts with, and notes on how its text was read."""
    request = bench.run.request
    text = request.text.strip()
    open_ended = request.command in ("research", "explore")
    first = within(request.command, Stage.FORMALIZE)
    try:
        claim = await bench.step("claim", Claim | None, lambda: _freeze(bench, open_ended))
    except NotSource:
        pass
    else:
        if claim is None:
            return Idea("0", Conjecture(statement=request.text), definitions=request.text), []
        own = Conjecture(statement=claim.statement.strip(), claim=claim, hint=await _own_proof(bench, claim))
        return Thread("0", own, first), []
    reading = await _read(bench, text)
    if reading is None:
        return (Idea if open_ended else Thread)("0", Conjecture(statement=text)), []
    notes = [f"Read as: {reading.text}"]
    if reading.claim is not None and request.command != "explore":
        return Thread("0", Conjecture(statement=text, formula=reading.claim)), notes
    if not open_ended:
        raise BadInput(f"{reading.text} states no claim to {request.command}. To look for one, use research.")
    return Idea("0", Conjecture(statement=text), reading=reading), [*notes, *reading.choices]


async def read_claim(bench: Bench, text: str) -> Conjecture:
    """Take a conjecture that the user has edited."""
    reading = await _read(bench, text)
    if bench.model is None and reading and reading.claim is None:
        raise BadInput(f"{reading.text} states no claim.")
    return Conjecture(statement=text, formula=reading.claim if reading else None)


async def _freeze(bench: Bench, open_ended: bool) -> Claim | None:
    """Give the statement that the source asks about, or `None` for definitions to explore."""
    request = bench.run.request
    if request.theorem:
        return (await cursor(bench).theorem(request.theorem))[0]
    try:
        claim = await bench.prover.elaborate(request.text, trusted=True)
    except NotSource:
        raise
    except BadInput:
        if open_ended and await _finished(bench):
            return None
        raise
    return None if open_ended and request.path and await _finished(bench) else claim


async def _own_proof(bench: Bench, claim: Claim) -> Proof | None:
    """Give the proof that a theorem already has in its file, which may be one that no search would find."""
    if bench.run.request.path:
        with suppress(BadInput):
            return (await cursor(bench).theorem(claim.name))[1]
    return None


async def _finished(bench: Bench) -> bool:
    outline = await cursor(bench).outline()
    return bool(outline) and not any(entry.unfinished or entry.errors for entry in outline)


async def _read(bench: Bench, text: str) -> "Reading | None":
    """Read notation. Prose gives `None` if there is a model to take it."""

    def parse() -> "Reading | None":
        from agentic_research.symbolic.notation import Prose, read

        try:
            return read(text)
        except Prose as error:
            if bench.model is None:
                raise BadInput(f"{error}\n{NEEDS_MODEL}") from None
            return None

    return await asyncio.to_thread(parse)
