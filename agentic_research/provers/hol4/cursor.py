"""A view of one script.

The declarations before a place are loaded without their proofs: each theorem is stored under an oracle tag
that names it. A proof is run only when it is asked about, and its theorem's tags then say which of the
others it needs. So editing a proof reloads nothing, and no theorem passes on the strength of a bad one.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from agentic_research.models.errors import BadInput
from agentic_research.models.proof import Claim, Diagnostic, Proof, Rejection
from agentic_research.models.prover import Checked, OutlineEntry, Step
from agentic_research.provers.hol4 import claims, gate
from agentic_research.provers.hol4.attempts import flaw, located
from agentic_research.provers.hol4.process import Failure, TimedOut, answering, call
from agentic_research.provers.hol4.script import (
    KEYWORDS,
    Declaration,
    Script,
    Span,
    clean,
    mentions,
    without_comments,
)
from agentic_research.provers.hol4.session import Scope, Session, digest
from agentic_research.provers.notes import note

_PROVED = ("theorem", "derived", "resume", "finalise", "val", "definition")


@dataclass(frozen=True)
class _Run:
    """What came of one declaration, taking those before it for granted."""

    seconds: float = 0.0
    error: str | None = None
    at: Span = (0, 0)
    flaw: str | None = None
    needs: tuple[int, ...] = ()
    hypotheses: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Reading:
    written: str
    script: Script
    whole: Scope
    added: int
    """The length of the header that we put first, if the text has none."""

    def before(self, index: int) -> Scope:
        return Scope(self.whole.modules, self.whole.steps[:index])

    def index(self, name: str) -> int:
        """A suspended theorem is whole only at its Finalise, and so the last of a name counts."""
        found = [
            n for n, each in enumerate(self.script.declarations) if each.name == name and each.kind in _PROVED
        ]
        if not found:
            names = ", ".join(each.name for each in self.script.theorems[:30])
            raise BadInput(f"No theorem is named `{name}`. The file has: {names or 'none'}.")
        return found[-1]

    def offset(self, line: int, column: int) -> int:
        lines = self.written.split("\n")
        if not 1 <= line <= len(lines) or column < 0:
            raise BadInput(f"There is no line {line}, column {column}: the file has {len(lines)} lines.")
        return (
            self.added + sum(len(each) + 1 for each in lines[: line - 1]) + min(column, len(lines[line - 1]))
        )

    def note(self, base: int, at: Span, message: str, *, error: bool = True) -> Diagnostic:
        start, end = (min(len(self.written), max(0, base + offset - self.added)) for offset in at)
        return note(self.written, (start, end), message, "error" if error else "warning")


class Hol4Cursor:
    def __init__(self, session: Session, text: str, contexts: set[str]) -> None:
        self.text = text
        self._session, self._contexts = session, contexts
        self._reading: _Reading | None = None
        self._runs: dict[str, _Run] = {}
        self._conditional: set[str] = set()
        """Theorems found to have hypotheses. A stand-in would drop those, so they are loaded in full."""

    async def _read(self) -> _Reading:
        written = clean(self.text)
        if not self._reading or self._reading.written != written:
            text = claims.headed(written)
            script = await Script.read(self._session, text + "\n")
            whole = script.scope(len(script.declarations), len(script.text))
            self._reading = _Reading(written, script, whole, len(text) - len(written))
        reading = self._reading
        steps = zip(reading.script.declarations, reading.whole.steps, strict=True)
        loaded = tuple(
            each.step(trusted=True) if each.text in self._conditional else step for each, step in steps
        )
        return replace(reading, whole=Scope(reading.whole.modules, loaded))

    async def _run(self, reading: _Reading, index: int) -> _Run:
        each, scope = reading.script.declarations[index], reading.before(index)
        key = digest(self._session.stamp(scope), each.text)
        if key not in self._runs:
            try:
                self._runs[key] = await self._first_run(reading, index)
            except TimedOut as failure:
                self._runs[key] = _Run(error=str(failure))
            except Failure as failure:
                return _Run(error=str(failure))
        return self._runs[key]

    async def _first_run(self, reading: _Reading, index: int) -> _Run:
        each, basis, seconds = reading.script.declarations[index], None, 0.0
        if each.kind in ("theorem", "resume"):
            reply = await self._session.ask(reading.before(index), call("Walk.prove", True, each.text, True))
            if reply.error:
                return _Run(reply.seconds, reply.error)
            if failure := reply.value.get("failure"):
                at, why = located(each.text, failure)
                return _Run(reply.seconds, why, at)
            basis, seconds = reply.value["basis"], reply.seconds
        stored = (await self._session.replies(reading.before(index + 1)))[-1]
        if stored.error:
            return _Run(stored.seconds, stored.error)
        if basis is None and each.kind in _PROVED:
            found = await self._session.ask(reading.before(index + 1), call("Judge.basisOf", each.name))
            basis, seconds = found.value, stored.seconds
        if basis is None:
            return _Run(flaw="it is not a theorem")
        needs = tuple(
            int(name.split()[1]) for name in basis["oracles"] if re.fullmatch(r"unchecked \d+", name)
        )
        if any(need >= index for need in needs):
            return _Run(seconds, flaw="it rests on an oracle")
        if basis["hypotheses"] and each.skippable:
            self._conditional.add(each.text)
        # A lemma that is not exported may stand under an assumption, which its users inherit or discharge.
        private = re.match(r"Triviality|val|Theorem[^:=\[]*\[[^\]]*\blocal\b", each.text) and not mentions(
            each.text, "suspend"
        )
        judged = {**basis, "hypotheses": []} if private else basis
        return _Run(
            seconds,
            flaw=flaw(judged, excused="unchecked " if needs else None),
            needs=needs,
            hypotheses=tuple(basis["hypotheses"]),
        )

    @answering
    async def outline(self) -> list[OutlineEntry]:
        reading = await self._read()
        entries = []
        for index, each in enumerate(reading.script.declarations):
            if each.kind not in KEYWORDS and each.start >= reading.added:
                run, place = (
                    await self._run(await self._read(), index),
                    reading.note(each.start, (0, len(each.text)), ""),
                )
                errors = (reading.note(each.start, run.at, run.error),) if run.error else ()
                if each.name or errors or each.kind == "datatype":
                    entries.append(
                        OutlineEntry(
                            name=each.name or " ".join(each.text.split()[:2]),
                            kind="theorem" if each.kind == "derived" else each.kind,
                            line=place.line,
                            end_line=place.end_line,
                            unfinished=each.unfinished,
                            errors=errors,
                        )
                    )
        return [entry for entry in entries if entry.kind != "header" or entry.errors]

    def imports(self) -> list[str]:
        text = re.sub(r"\[.*?\]", "", without_comments(clean(self.text)))
        lists = re.findall(
            r"(?m)(?:^Ancestors|^Libs|\bopen)\b((?:.|\n[ \t]+)*?)(?:;|\bin\b|$(?!\n[ \t]))", text
        )
        return list(dict.fromkeys(" ".join(lists).split()))

    @answering
    async def diagnostics(self) -> list[Diagnostic]:
        reading = await self._read()
        said = [reading.note(at, (0, 0), why) for at, why in reading.script.errors]
        said += [
            error
            for entry in await self.outline()
            for error in entry.errors
            if "Syntax error" not in error.message
        ]
        for each in reading.script.declarations:
            if each.unfinished:
                at = (mentions(each.text, "cheat") or [(0, 0)])[-1]
                said.append(reading.note(each.start, at, f"`{each.name}` uses `cheat`", error=False))
        return sorted(said, key=lambda each: (each.line, each.column))

    async def _locate(self, line: int, column: int) -> tuple[Scope, tuple[str, str, int]] | None:
        """The scope of the proof at a position, and the arguments that take the driver to the position."""
        reading = await self._read()
        offset = reading.offset(line, column)
        for index, each in enumerate(reading.script.declarations):
            if each.tactic and each.start <= offset <= each.end:
                scope, within = (
                    reading.before(index),
                    len(each.text[: offset - each.start].encode(errors="replace")),
                )
                return scope, (digest(self._session.stamp(scope), each.with_body("")), each.text, within)
        return None

    async def goals(self, line: int, column: int) -> list[str]:
        try:
            found = await self._locate(line, column)
            return list(await self._session.value(found[0], call("Walk.goals", *found[1]))) if found else []
        except Failure as failure:
            raise BadInput(f"The goals at line {line} cannot be reached. {failure}") from None

    async def steps(self, line: int, column: int, tactics: Sequence[str], seconds: float) -> list[Step]:
        return [await self._step(line, column, tactic, seconds, 0) for tactic in tactics]

    async def trace(self, line: int, column: int) -> Step:
        return await self._step(line, column, "simp []", 30, 2)

    async def _step(self, line: int, column: int, tactic: str, seconds: float, verbosity: int) -> Step:
        # Getting there is not on the tactic's time.
        if not await self.goals(line, column) or not (found := await self._locate(line, column)):
            raise BadInput(f"There is no goal at line {line}, column {column}.")
        try:
            reply = await self._session.ask(
                found[0], call("Walk.step", *found[1], verbosity, tactic, seconds=seconds)
            )
            goals = tuple(reply.result())
        except Failure as failure:
            return Step(tactic=tactic, succeeded=False, messages=(str(failure),))
        if mentions(tactic, "cheat"):
            return Step(tactic=tactic, succeeded=False, messages=("`cheat` proves nothing.",))
        # The simplifier lists each rule that it is given before it uses any.
        said = re.sub(r"(?m)^.*New rewrite.*\n?(?:[ \t].*\n?)*", "", reply.output).strip()
        return Step(tactic=tactic, succeeded=True, goals=goals, messages=(said[:20_000],) * bool(said))

    @answering
    async def type_of(self, line: int, term: str) -> str:
        reading = await self._read()
        offset = reading.offset(line, len(reading.written))
        count = sum(each.end <= offset for each in reading.script.declarations)
        try:
            return str(
                await self._session.value(reading.before(count), call("Testing.typeOf", term, seconds=30))
            )
        except Failure as failure:
            raise BadInput(str(failure)) from None

    @answering
    async def theorem(self, name: str) -> tuple[Claim, Proof]:
        reading = await self._read()
        script, index = reading.script, reading.index(name)
        if (each := script.declarations[index]).kind != "theorem" or not each.term:
            raise BadInput(f"`{name}` is not a Theorem block with a statement and a proof.")
        claim = await claims.freeze(self._session, script, index, len(script.text))
        self._contexts.add(claim.context)
        return claim, Proof(body=each.body)

    @answering
    async def check(self, name: str) -> Checked:
        reading = await self._read()
        index = reading.index(name)
        each, run = reading.script.declarations[index], await self._run(reading, index)
        if run.error:
            cited = set(re.findall(r"[\w']+", each.body))
            for number, other in enumerate(reading.script.declarations[:index]):
                if other.name in cited:
                    await self._run(reading, number)
        reason = run.error or run.flaw or await self._weak_link(reading, run)
        if (await self._read()).whole != reading.whole:
            return await self.check(name)
        caveat = "".join(f"under the hypothesis {term}\n" for term in run.hypotheses).strip()
        line = reading.note(each.start, run.at, "").line if run.error else None
        return Checked(name=name, passed=not reason, seconds=run.seconds, reason=reason or caveat, line=line)

    async def _weak_link(self, reading: _Reading, run: _Run) -> str | None:
        """Check all that a theorem needs. Each round goes forward, which is the cheap way."""
        seen: set[int] = set()
        wanted = set(run.needs)
        while wanted:
            seen |= wanted
            runs = {index: await self._run(reading, index) for index in sorted(wanted)}
            for index, other in runs.items():
                if other.error or other.flaw:
                    why = "its proof fails" if other.error else other.flaw
                    return f"it uses `{reading.script.declarations[index].name}`, and {why}"
            wanted = {need for other in runs.values() for need in other.needs} - seen
        return None

    @answering
    async def screen(self, edited: str) -> Rejection | None:
        reading = await self._read()
        old = {each.text for each in reading.script.declarations}
        new = await Script.read(self._session, claims.headed(clean(edited)) + "\n")
        if new.errors:
            return Rejection(reason=new.complaint())
        if unlisted := set(new.loadable(new.text)) - set(new.loadable(reading.script.text)):
            return Rejection(reason=f"Loading {min(unlisted)} is not allowed in untrusted text.")
        # What is new is screened before anything after it is loaded.
        scope = Scope(new.loadable(reading.script.text))
        try:
            for number, each in enumerate(new.declarations):
                if each.text not in old:
                    await self._session.value(scope, call("Script.screen", each.text))
                scope = scope.then(each.stand_in(number))
        except Failure as failure:
            return Rejection(reason=str(failure))
        return None

    @answering
    async def complete(self, name: str, proof: Proof) -> Rejection | None:
        reading = await self._read()
        each = reading.script.declarations[reading.index(name)]
        if not _fills(each, proof.body):
            return Rejection(reason="the proof changes more than the theorem's `cheat`s")
        claim, _ = await self.theorem(name)
        if isinstance(verdict := await gate.certify(self._session, claim, proof), Rejection):
            return verdict
        lemmas = await Script.read(self._session, proof.lemmas + "\n")
        if taken := {d.name for d in lemmas.declarations if d.name} & {
            d.name for d in reading.script.declarations
        }:
            return Rejection(reason=f"the file already has a `{min(taken)}`")
        text = reading.script.text[:-1]
        inserted = f"{proof.lemmas.strip()}\n\n" if proof.lemmas.strip() else ""
        edited = (
            text[reading.added : each.start]
            + inserted
            + each.with_body(proof.body.strip())
            + text[each.end :]
        )
        # The certificate has neither the attributes of `Proof` nor the rest of the file.
        trial = Hol4Cursor(self._session, edited, self._contexts)
        after = await trial._read()
        if error := (await trial._run(after, reading.index(name) + len(lemmas.declarations))).error:
            return Rejection(reason=f"the proof does not check in the file: {error}")
        self.text = edited
        return None


def _fills(theorem: Declaration, body: str) -> bool:
    """Whether a body is the theorem's own with something in place of each `cheat`."""
    cuts = [0, *(offset for span in mentions(theorem.body, "cheat") for offset in span), len(theorem.body)]
    kept = (re.escape(theorem.body[start:end]) for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return len(cuts) > 2 and bool(re.fullmatch(".*?".join(kept), body.strip(), re.DOTALL))
