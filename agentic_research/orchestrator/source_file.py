"""`prove` on a file: each unfinished theorem in turn, with its proof put in place."""

from dataclasses import dataclass

from agentic_research.models.errors import BadInput
from agentic_research.models.inquiry import Conjecture
from agentic_research.models.proof import Claim, Sketch
from agentic_research.orchestrator.driver import Driver
from agentic_research.orchestrator.thread import Thread
from agentic_research.provers.backend import Cursor


@dataclass
class SourceFile:
    """The user's file. Its text changes only by proofs that check in place."""

    driver: Driver
    cursor: Cursor

    async def unfinished(self) -> list[Thread]:
        """Give a thread for each theorem to work on, keyed by its place in the file."""
        only = self.driver.bench.run.request.theorem
        names = [
            entry.name
            for entry in await self.cursor.outline()
            if entry.unfinished and (only is None or f".{entry.name}".endswith(f".{only}"))
        ]
        return [
            Thread(str(place + 1), Conjecture(statement=name), rivals=len(names) - place)
            for place, name in enumerate(names)
        ]

    async def prove(self, threads: list[Thread]) -> None:
        """Prove the theorems in order, so that each may use those before it."""
        names = {thread.key: thread.conjecture.statement for thread in threads}
        await self.driver.share(threads, lambda thread: self._prove(thread, names[thread.key]), in_order=True)
        if not any(thread.formal for thread in threads):
            raise BadInput("\n".join(note for thread in threads for note in thread.notes))

    async def _prove(self, thread: Thread, name: str) -> None:
        bench = self.driver.bench.at(thread.key)

        async def open_theorem() -> tuple[Claim, Sketch | None]:
            claim, proof = await self.cursor.theorem(name)
            return claim, await bench.prover.sketch(claim, proof)

        try:
            claim, sketch = await bench.step("theorem", tuple[Claim, Sketch | None], open_theorem)
        except BadInput as error:
            thread.notes = (str(error),)
            return
        thread.conjecture = Conjecture(statement=claim.statement.strip(), claim=claim)
        whole = sketch is None or [gap.claim for gap in sketch.gaps] == [claim]
        thread.sketch = None if whole else sketch
        await self.driver.advance(thread)
        proof = None if thread.finding.assumes else thread.finding.proof
        if proof:
            bench.clock.progressed()
        if proof and sketch and whole:
            proof = await bench.prover.fill(claim, sketch, [proof])
        if proof and (rejection := await self.cursor.complete(name, proof)):
            thread.notes = (f"The proof could not be put in the file: {rejection.reason}",)
