"""The search for a counterexample, in short stints, so that it shares the workers and outlives one."""

import asyncio
import contextlib
import re
import time
from collections.abc import Mapping
from typing import Any

from agentic_research.models.errors import BadInput, Unavailable
from agentic_research.models.findings import Refutation
from agentic_research.models.proof import Claim
from agentic_research.provers.lean import claims
from agentic_research.provers.lean.counterexamples.disproof import Outline, disprove
from agentic_research.provers.lean.session import Session, milliseconds
from agentic_research.provers.lean.worker import Crash, Failure

_REALS = re.compile(r"ℝ|\bReal\b(?!\.)")

FIRST_STINT, LONGEST_STINT = 0.4, 1.0
RANDOM_SHARE = 0.25
SUSPECTS = 3
"""How many cases that evaluation cannot decide are put to the tactics."""
SUSPECT_SECONDS = 1.5
MOST_UNDECIDED = 1000
"""A search that has left this many cases undecided, and decided fewer, is getting nowhere."""
RANDOM_STINTS = 3
"""How long random trials go on once the scan has ended."""
LEAST_PROOF_SECONDS = 1.0
"""A counterexample that is found at the last moment still gets this long for its proof."""


async def refute(session: Session, claim: Claim, seconds: float) -> Refutation:
    """Search for a counterexample, and for a proof of the negation from it."""
    if session.has_mathlib and _REALS.search(claim.statement):
        return await _at_rationals(session, claim, seconds)
    return await Search(session, claim, {}, seconds).run()


async def _at_rationals(session: Session, claim: Claim, seconds: float) -> Refutation:
    """Reals cannot be run, so search the rationals. Only a proof shows that what is found carries over."""
    end = time.monotonic() + seconds
    try:
        source = claim.context + _REALS.sub("ℚ", claim.statement)
        rational = await claims.elaborate(session, source, trusted=True)
    except (BadInput, Unavailable):
        return await Search(session, claim, {}, seconds).run()
    rational = rational.negation() if claim.negated else rational
    found = await Search(session, rational, {}, seconds * 0.7).run()
    if found.witness is None:
        return found.model_copy(update={"tested": f"at rationals: {found.tested}"})
    return await refute_at(session, claim, found.witness, max(end - time.monotonic(), LEAST_PROOF_SECONDS))


async def refute_at(session: Session, claim: Claim, witness: Mapping[str, str], seconds: float) -> Refutation:
    """Try untrusted values. Any variable that they leave out is searched."""
    found = await Search(session, claim, witness, seconds).run()
    if found.witness is not None or not witness:
        return found
    values = ", ".join(f"{name} = {value}" for name, value in witness.items())
    return found.model_copy(update={"tested": f"with {values}: {found.tested}"})


class Search:
    def __init__(self, session: Session, claim: Claim, proposed: Mapping[str, str], seconds: float) -> None:
        self._session, self._claim, self._proposed = session, claim, proposed
        self._end = time.monotonic() + seconds
        self._progress: dict[str, Any] = {}
        """The worker's `Progress`, as last heard."""
        self._covered: list[str] = []
        self._conditional = False
        self._suspects = SUSPECTS
        self._random_stints = RANDOM_STINTS
        self._obstacle = ""

    @property
    def _left(self) -> float:
        return self._end - time.monotonic()

    async def run(self) -> Refutation:
        stint = FIRST_STINT
        while self._left > 0 and self._worth_going_on():
            try:
                outline = await self._stint(min(stint, self._left * 0.9))
            except Failure as failure:
                if not (isinstance(failure, Crash) and self._progress):
                    return self._result(reason=str(failure))
                self._avoid_crash()
                continue
            stint = LONGEST_STINT
            if outline and (refutation := await self._confirm(outline)):
                return refutation
        return self._result()

    def _worth_going_on(self) -> bool:
        if not (progress := self._progress):
            return True
        if not self._suspects and progress["undecided"] > max(MOST_UNDECIDED, self._cases):
            return False
        if progress["ended"] == "exhausted" and not (progress["endless"] and self._covered):
            return False
        return not progress["ended"] or self._random_stints > 0

    async def _stint(self, seconds: float) -> Outline | None:
        def hear(item: dict[str, Any]) -> None:
            self._progress, self._covered = item["progress"], item["covered"]
            self._conditional = item["conditional"]

        share = RANDOM_SHARE if self._random_stints > 0 else 0
        if self._progress.get("ended"):
            share, self._random_stints = 1, self._random_stints - 1
        text = await claims.opening(self._session, self._claim, *self._proposed.values())
        text = text.then(f"{claims.heading(self._claim)} := sorry\n", trusted=True)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self._left):
                answer = await self._session.ask(
                    "refute",
                    text,
                    hear,
                    theorem=claims.theorem_name(self._claim),
                    proposed=list(self._proposed.items()),
                    progress=self._progress or None,
                    suspicious=self._suspects > 0,
                    left_ms=milliseconds(self._left),
                    scan_ms=milliseconds(seconds * (1 - share)),
                    draw_ms=milliseconds(seconds * share) if share else 0,
                )
                self._obstacle = answer["obstacle"] or ""
                return answer["found"] and Outline(**answer["found"])
        return None

    def _avoid_crash(self) -> None:
        """One case took all the time or the memory, so its way of searching goes no further."""
        progress = self._progress
        if not progress["drawing"]:
            progress["ended"] = "slow"
        elif progress["setbacks"] >= 2:
            self._random_stints = 0
        else:
            progress |= {"setbacks": progress["setbacks"] + 1, "top": max(4, progress["top"] // 2)}

    async def _confirm(self, outline: Outline) -> Refutation | None:
        """A sure counterexample is one with or without a proof; a suspected one only with."""
        seconds = max(self._left, LEAST_PROOF_SECONDS) if outline.sure else min(self._left, SUSPECT_SECONDS)
        proof = await disprove(self._session, self._claim, outline, seconds)
        if proof or outline.sure:
            return Refutation(witness=dict(outline.witness), proof=proof, cases=self._cases + 1)
        self._suspects -= 1
        return None

    @property
    def _cases(self) -> int:
        return int(self._progress.get("scanned", 0) + self._progress.get("drawn", 0))

    def _result(self, reason: str = "") -> Refutation:
        unbounded = self._progress.get("undecided") and "it has a quantifier that no finite search decides"
        if not self._cases and (reason := reason or self._obstacle or unbounded or ""):
            return Refutation(tested=f"the claim cannot be run: {reason}")
        return Refutation(tested=self._range(), cases=self._cases)

    def _range(self) -> str:
        if not (progress := self._progress):
            return "nothing was tested in the time"
        exhausted = progress["ended"] == "exhausted" and not progress["endless"]
        if not self._cases and not progress["undecided"]:
            return f"the claim could not be tested: {self._why_untested(exhausted)}"
        if exhausted:
            parts = [f"every case ({progress['scanned']:,})"] if progress["scanned"] else []
        elif self._covered:
            parts = [self._scanned()]
        else:
            parts = ["its one case, as far as it can be run" if self._cases else "nothing"]
        if progress["drawn"]:
            parts.append(f"also {_count(progress['drawn'], 'random case')}")
        if progress["ended"] == "slow":
            parts.append("the next case takes too long")
        if progress["undecided"]:
            parts.append(f"{_count(progress['undecided'], 'case')} could not be decided")
        return "; ".join(parts)

    def _why_untested(self, exhausted: bool) -> str:
        if exhausted:
            return "no case that could refute it meets the hypotheses"
        if not (self._conditional and self._progress["finished"]):
            return "its first case takes too long"
        kind = "rational" if any("rationals" in part for part in self._covered) else "value"
        return f"no {kind} that was tried meets the hypotheses of its formal statement"

    def _scanned(self) -> str:
        covered = re.sub(r"(?<=the )\d+(?= simplest)", lambda n: f"{int(n[0]):,}", ", ".join(self._covered))
        cases = _count(self._progress["scanned"], "case")
        if self._conditional:
            return f"{covered} ({cases} met the hypotheses)"
        return covered if len(self._covered) == 1 and "simplest" in covered else f"{covered} ({cases})"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
