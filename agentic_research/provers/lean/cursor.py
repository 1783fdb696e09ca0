"""A cursor over a Lean file."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from agentic_research.models.errors import BadInput, Unavailable
from agentic_research.models.proof import Claim, Diagnostic, Gap, Proof, Rejection
from agentic_research.models.prover import Checked, OutlineEntry, Step
from agentic_research.provers.lean import claims, filling, mathlib, prelude, sketches, splicing
from agentic_research.provers.lean.gate import Gate
from agentic_research.provers.lean.reading import NEXT_DECLARATION, Reading, as_far_as, is_error
from agentic_research.provers.lean.session import Session, milliseconds
from agentic_research.provers.lean.text import Header, Text, clean, without_comments
from agentic_research.provers.lean.worker import Crash, Failure

_TRACED = "set_option trace.Meta.Tactic.simp.rewrite true in simp?"
_TRACE_SECONDS = 30
_NEEDS_PRELUDE = (
    "This file uses names from Mathlib, such as ℕ or Nat.Prime, without importing it, so plain Lean "
    "rejects it. The certificates define those names themselves."
)


class LeanCursor:
    def __init__(self, session: Session, gate: Gate, text: str, path: Path | None) -> None:
        self.text = text
        self._session, self._gate, self._path = session, gate, path
        self._settings: dict[str, str] = {}
        self._last: tuple[object, Reading] | None = None

    async def _options(self, source: str) -> str:
        """The options under which the file is built. In a project, unbound names are implicit by default."""
        header = Header.of(source).text
        if header not in self._settings:
            imports = await self._session.refresh(source, build=True, path=self._path)
            setup = imports.setup
            as_built = setup.is_module and not prelude.needed((source,), imports.taken)
            implicit = as_built and "autoImplicit" not in setup.options
            self._settings[header] = setup.settings + ("set_option autoImplicit true\n" if implicit else "")
        return self._settings[header]

    async def _text(self, source: str, *later: str) -> Text:
        settings = await self._options(source)
        await self._session.refresh(source, build=True)
        return await self._session.opening(source, *later, settings=settings)

    async def _ask(self, request: str, text: Text, **fields: Any) -> Any:
        try:
            return await self._session.ask(request, text, **fields)
        except Crash as crash:
            raise Unavailable(f"Lean could not read the file: {crash}") from None
        except Failure as failure:
            raise BadInput(f"Lean cannot do that: {failure}.") from None

    async def _read(self, source: str) -> Reading:
        text = await self._text(source)
        key = (text, await self._session.imports(source))
        if self._last is None or self._last[0] != key:
            outline = await self._ask("outline", text)
            self._last = key, Reading(source, text, outline["entries"], outline["notes"])
        return self._last[1]

    async def outline(self) -> list[OutlineEntry]:
        reading = await self._read(clean(self.text))
        text, found = reading.text, []
        errors = list(map(text.diagnostic, reading.errors))
        for entry in (each for each in reading.entries if text.offset(each["start"]) >= sum(text.added)):
            first, last = (text.original_line(entry[edge]["line"]) for edge in ("start", "stop"))
            obligations = reading.obligations(entry)
            found.append(
                OutlineEntry(
                    name=entry["name"],
                    kind=entry["kind"],
                    line=first,
                    end_line=last,
                    unfinished=entry["unfinished"] and not obligations,
                    errors=tuple(error for error in errors if first <= error.line <= last),
                )
            )
            for name, (start, _) in obligations.items():
                line = reading.source.count("\n", 0, start) + 1
                found.append(OutlineEntry(name=name, kind="sorry", line=line, end_line=line, unfinished=True))
        return found

    def imports(self) -> list[str]:
        return list(Header.of(clean(self.text)).modules)

    async def diagnostics(self) -> list[Diagnostic]:
        reading = await self._read(clean(self.text))
        said = list(map(reading.text.diagnostic, reading.notes))
        if self._path and prelude.needed(
            (reading.source,), (await self._session.imports(reading.source)).taken
        ):
            said.append(Diagnostic(severity="error", message=_NEEDS_PRELUDE))
        return said

    async def _at(self, request: str, line: int, column: int, **fields: object) -> Any:
        source = clean(self.text)
        lines = source.split("\n")
        if not 1 <= line <= len(lines) or column < 0:
            raise BadInput(f"There is no line {line}, column {column}: the file has {len(lines)} lines.")
        text = await self._text(source)
        position = {"line": text.line_of_original(line), "column": min(column, len(lines[line - 1]))}
        # What follows the declaration at the position has no bearing on it.
        following = NEXT_DECLARATION.search(without_comments(text.source), text.offset(position) + 1)
        return await self._ask(
            request, text.until(following.start()) if following else text, position=position, **fields
        )

    async def goals(self, line: int, column: int) -> list[str]:
        return list(await self._at("goals", line, column))

    async def steps(self, line: int, column: int, tactics: Sequence[str], seconds: float) -> list[Step]:
        return await self._steps(line, column, tactics, seconds, ours=False)

    async def trace(self, line: int, column: int) -> Step:
        return (await self._steps(line, column, [_TRACED], _TRACE_SECONDS, ours=True))[0]

    async def _steps(
        self, line: int, column: int, tactics: Sequence[str], seconds: float, *, ours: bool
    ) -> list[Step]:
        blocks = [f"(\n{clean(tactic)}\n)" for tactic in tactics]
        answers = await self._at("steps", line, column, tactics=blocks, ms=milliseconds(seconds), ours=ours)
        return [
            Step(
                tactic=tactic,
                succeeded=(worked := answer["goals"] is not None and not any(map(is_error, answer["notes"]))),
                goals=tuple(answer["goals"] or ()),
                messages=tuple(note["message"] for note in answer["notes"])
                or (() if worked else ("timed out",)),
            )
            for tactic, answer in zip(tactics, answers, strict=True)
        ]

    async def type_of(self, line: int, term: str) -> str:
        source = clean(self.text)
        offset = len("\n".join(source.split("\n")[:line]))
        following = NEXT_DECLARATION.search(without_comments(source), offset)
        before = without_comments(source)[: following.start() if following else None].rstrip()
        text = await self._text(source[: len(before)] + "\n", term)
        asked = text.then(f"#check {clean(term)}\n", trusted=False)
        notes = (await self._ask("outline", asked))["notes"]
        notes = [note for note in notes if asked.offset(note["start"]) >= len(text.source)]
        if errors := [note["message"] for note in notes if is_error(note)]:
            raise BadInput("\n".join(errors))
        return "\n".join(note["message"] for note in notes)

    async def _obligation(self, name: str) -> Gap | None:
        """The goal of a `sorry` in a definition, with its place in the file."""
        owner, marked, _ = name.rpartition(".sorry_")
        if not marked:
            return None
        reading = await self._read(clean(self.text))
        entry = reading.entry(owner)
        (start, end), place = reading.span(entry), reading.obligations(entry).get(name)
        text = await self._text(reading.source[:end] + "\n")
        for placeholder in (await self._ask("gaps", text))["placeholders"]:
            if (
                tuple(map(text.original_offset, placeholder["range"])) == place
                and len(placeholder["goals"]) == 1
            ):
                lead = reading.source[start : text.original_offset(entry["declaration"])]
                self._session.vouch_for(context := reading.sound_up_to(entry, start))
                heading = f"{context}{lead}theorem {'_'.join(name.split('.')[-2:])}"
                return await sketches.gap(self._session, heading, placeholder, 0, place)
        raise BadInput(f"`{name}` does not stand for one goal in a declaration free of errors.")

    async def theorem(self, name: str) -> tuple[Claim, Proof]:
        if gap := await self._obligation(name):
            return gap.claim, Proof(body="sorry")
        source = as_far_as(clean(self.text), name)
        reading = await self._read(source)
        entry = reading.entry(name)
        shorter = reading.sound_up_to(entry, reading.span(entry)[1]) + "\n"
        cut = await self._read(shorter)
        last = {**cut.entries[-1], "name": entry["name"]}
        try:
            settings = await self._options(source)
            claim = await claims.freeze(self._session, shorter, cut.text, last, cut.notes, settings)
        except BadInput as error:
            if self._session.has_mathlib or not mathlib.is_missed(shorter):
                raise
            raise Unavailable(f"{error}\n\n{mathlib.ADVICE}") from None
        return claim, Proof(body=source[slice(*reading.body(entry))])

    async def check(self, name: str) -> Checked:
        began = time.monotonic()
        reading = await self._read(as_far_as(clean(self.text), name))
        entry = reading.entry(name)
        start, end = reading.span(entry)
        own = [
            n
            for n in reading.notes
            if is_error(n) and start <= reading.text.original_offset(n["start"]) < end
        ]
        reason = reading.text.complaint(own)
        if not reason and isinstance(
            verdict := await self._gate.certify(*await self.theorem(name)), Rejection
        ):
            reason = verdict.reason
        line = reading.text.original_line(own[0]["start"]["line"]) if own else None
        seconds = time.monotonic() - began
        return Checked(name=entry["name"], passed=not reason, seconds=seconds, reason=reason, line=line)

    async def screen(self, edited: str) -> Rejection | None:
        old = await self._text(clean(self.text))
        commands = (await self._ask("outline", old))["commands"]
        await self._session.refresh(edited := clean(edited), build=False)
        new = await self._session.opening(
            edited, trusted=False, settings=await self._options(clean(self.text))
        )
        if self._path and await self._newly_needs_prelude(edited):
            return Rejection(
                reason="it uses names from Mathlib, such as ℕ or Nat.Prime, that this file does not have"
            )
        before, after = old.source.encode(errors="replace"), new.source.encode(errors="replace")
        kept, position = [], 0
        for start, end in commands:
            if (found := after.find(before[start:end], position)) >= 0:
                kept.append((found, position := found + end - start))
        text = replace(new, trusted=(*new.trusted, *kept))
        reason = text.complaint((await self._ask("outline", text))["refusals"])
        return Rejection(reason=reason) if reason else None

    async def _newly_needs_prelude(self, edited: str) -> bool:
        """Whether plain Lean reads the text as it is, but would not read `edited`."""
        taken = (await self._session.imports(edited)).taken
        return bool(prelude.needed((edited,), taken)) and not prelude.needed((clean(self.text),), taken)

    async def complete(self, name: str, proof: Proof) -> Rejection | None:
        source = clean(self.text)
        reading = await self._read(as_far_as(source, name))
        if gap := await self._obligation(name):
            claim, offered, start, end = gap.claim, proof, gap.start, gap.end
            body = filling.fitted(source, [gap], [splicing.inlined(proof).body])
        else:
            start, end = reading.body(entry := reading.entry(name))
            placed = splicing.only_in_placeholders(source[start:end], proof, entry["start"]["column"])
            if placed is None:
                return Rejection(reason="the proof changes more than the theorem's `sorry`s")
            (claim, _), offered, body = await self.theorem(name), Proof(body=placed), placed
        if isinstance(verdict := await self._gate.certify(claim, offered), Rejection):
            return Rejection(reason=f"the proof does not check inside the theorem alone: {verdict.reason}")
        edited = source[:start] + body + source[end:]
        after = await self._read(as_far_as(edited, name))
        if len(after.errors) > len(reading.errors):
            return Rejection(
                reason=f"the proof does not check in the file: {after.text.complaint(after.notes)}"
            )
        if await self._newly_needs_prelude(edited):
            return Rejection(reason="the proof needs definitions that only its certificate has")
        self.text = edited
        return None
