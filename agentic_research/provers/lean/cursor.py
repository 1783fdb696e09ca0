"""A cursor over a Lean file."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from agentic_research.models.errors import BadInput, Unavailable
from agentic_research.models.proof import Claim, Diagnostic, Proof, Rejection
from agentic_research.models.prover import Checked, OutlineEntry, Step
from agentic_research.provers.lean import claims, mathlib, prelude, splicing
from agentic_research.provers.lean.gate import Gate
from agentic_research.provers.lean.lemmas import declared_in, names_in
from agentic_research.provers.lean.session import Session, milliseconds
from agentic_research.provers.lean.text import Header, Text, clean, without_comments
from agentic_research.provers.lean.worker import Crash, Failure

Entry = dict[str, Any]

_NEXT_DECLARATION = re.compile(r"(?m)^(?:@\[|(?:theorem|lemma|def|example|instance|end)\b)")
_TRACED = "set_option trace.Meta.Tactic.simp.rewrite true in simp?"
_TRACE_SECONDS = 30


@dataclass(frozen=True)
class Reading:
    """A source as the worker read it."""

    source: str
    text: Text
    entries: list[Entry]
    notes: list[dict[str, Any]]

    def entry(self, name: str) -> Entry:
        exact = [entry for entry in self.entries if entry["name"] == name]
        found = exact or [entry for entry in self.entries if entry["name"].endswith(f".{name}")]
        if len(found) != 1:
            theorems = [entry["name"] for entry in found or self.entries if entry["kind"] in claims.THEOREMS]
            raise BadInput(
                f"No one theorem is named `{name}`. The file has: {', '.join(theorems[:30]) or 'none'}."
            )
        return found[0]

    def span(self, entry: Entry, start: str = "start") -> tuple[int, int]:
        return self.text.original_offset(entry[start]), self.text.original_offset(entry["stop"])

    def body(self, entry: Entry) -> tuple[int, int]:
        """Where a theorem's proof is, after the `:=`."""
        start, end = self.span(entry, "value")
        joint = re.match(r"(?::=\s*)?", self.source[start:end])
        assert joint
        return start + joint.end(), end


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
        text = reading.text
        errors = [text.diagnostic(note) for note in reading.notes if _is_error(note)]
        lines = [
            (entry, text.original_line(entry["start"]["line"]), text.original_line(entry["stop"]["line"]))
            for entry in reading.entries
            if text.offset(entry["start"]) >= sum(text.added)
        ]
        return [
            OutlineEntry(
                name=entry["name"],
                kind=entry["kind"],
                line=first,
                end_line=last,
                unfinished=entry["unfinished"],
                errors=tuple(error for error in errors if first <= error.line <= last),
            )
            for entry, first, last in lines
        ]

    def imports(self) -> list[str]:
        return list(Header.of(clean(self.text)).modules)

    async def diagnostics(self) -> list[Diagnostic]:
        reading = await self._read(clean(self.text))
        return list(map(reading.text.diagnostic, reading.notes))

    async def _at(self, request: str, line: int, column: int, **fields: object) -> Any:
        source = clean(self.text)
        lines = source.split("\n")
        if not 1 <= line <= len(lines) or column < 0:
            raise BadInput(f"There is no line {line}, column {column}: the file has {len(lines)} lines.")
        text = await self._text(source)
        position = {"line": text.line_of_original(line), "column": min(column, len(lines[line - 1]))}
        # What follows the declaration at the position has no bearing on it.
        following = _NEXT_DECLARATION.search(without_comments(text.source), text.offset(position) + 1)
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
                succeeded=(
                    worked := answer["goals"] is not None and not any(map(_is_error, answer["notes"]))
                ),
                goals=tuple(answer["goals"] or ()),
                messages=tuple(note["message"] for note in answer["notes"])
                or (() if worked else ("timed out",)),
            )
            for tactic, answer in zip(tactics, answers, strict=True)
        ]

    async def type_of(self, line: int, term: str) -> str:
        source = clean(self.text)
        offset = len("\n".join(source.split("\n")[:line]))
        following = _NEXT_DECLARATION.search(without_comments(source), offset)
        before = without_comments(source)[: following.start() if following else None].rstrip()
        text = await self._text(source[: len(before)] + "\n", term)
        asked = text.then(f"#check {clean(term)}\n", trusted=False)
        notes = (await self._ask("outline", asked))["notes"]
        notes = [note for note in notes if asked.offset(note["start"]) >= len(text.source)]
        if errors := [note["message"] for note in notes if _is_error(note)]:
            raise BadInput("\n".join(errors))
        return "\n".join(note["message"] for note in notes)

    async def theorem(self, name: str) -> tuple[Claim, Proof]:
        source = _as_far_as(clean(self.text), name)
        reading = await self._read(source)
        entry = reading.entry(name)
        start = reading.span(entry)[0]
        # Earlier theorems that are open or broken are left out if it can be done: no proof may lean on them.
        faults = [reading.text.original_offset(n["start"]) for n in reading.notes if _is_fault(n)]
        earlier = [reading.span(e) for e in reading.entries if e["kind"] in claims.THEOREMS]
        unsound = [(a, b) for a, b in earlier if b <= start and any(a <= fault < b for fault in faults)]
        shorter = source[: reading.span(entry)[1]] + "\n"
        for a, b in reversed(unsound):
            if names_in(shorter[b:]).isdisjoint(declared_in(source[a:b])):
                shorter = shorter[:a] + shorter[b:].lstrip("\n")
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
        reading = await self._read(_as_far_as(clean(self.text), name))
        entry = reading.entry(name)
        start, end = reading.span(entry)
        own = [
            n
            for n in reading.notes
            if _is_error(n) and start <= reading.text.original_offset(n["start"]) < end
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
        before, after = old.source.encode(), new.source.encode()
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
        reading = await self._read(_as_far_as(source, name))
        entry = reading.entry(name)
        start, end = reading.body(entry)
        if (
            body := splicing.only_in_placeholders(source[start:end], proof, entry["start"]["column"])
        ) is None:
            return Rejection(reason="the proof changes more than the theorem's `sorry`s")
        claim, _ = await self.theorem(name)
        if isinstance(verdict := await self._gate.certify(claim, Proof(body=body)), Rejection):
            return Rejection(reason=f"the proof does not check inside the theorem alone: {verdict.reason}")
        edited = source[:start] + body + source[end:]
        after = await self._read(_as_far_as(edited, name))
        if _errors(after) > _errors(reading):
            return Rejection(
                reason=f"the proof does not check in the file: {after.text.complaint(after.notes)}"
            )
        if await self._newly_needs_prelude(edited):
            return Rejection(reason="the proof needs definitions that only its certificate has")
        self.text = edited
        return None


def _as_far_as(source: str, name: str) -> str:
    """The source without what surely comes after a theorem, which would only cost time to elaborate."""
    code, last = without_comments(source), name.rpartition(".")[2]
    places = list(re.finditer(rf"(?:theorem|lemma)\s+(?:\S*\.)?{re.escape(last)}(?![\w'])", code))
    following = _NEXT_DECLARATION.search(code, places[-1].end()) if places else None
    return source[: len(code[: following.start()].rstrip())] + "\n" if following else source


def _is_error(note: dict[str, Any]) -> bool:
    return bool(note["severity"] == "error")


def _is_fault(note: dict[str, Any]) -> bool:
    return _is_error(note) or note["tag"] == "sorry"


def _errors(reading: Reading) -> int:
    return sum(map(_is_error, reading.notes))
