"""A cursor over a Lean file."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agentic_research.models.errors import BadInput, Unavailable
from agentic_research.models.proof import Certificate, Claim, Proof, Rejection
from agentic_research.models.prover import OutlineEntry
from agentic_research.provers.lean import claims, mathlib, prelude, splicing
from agentic_research.provers.lean.gate import Gate
from agentic_research.provers.lean.lemmas import declared_in, names_in
from agentic_research.provers.lean.session import Session
from agentic_research.provers.lean.text import Header, Text, clean, without_comments
from agentic_research.provers.lean.worker import Failure

Entry = dict[str, Any]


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

    async def _ask(self, request: str, source: str, **fields: object) -> tuple[Text, Any]:
        text = await self._session.opening(source, settings=await self._options(source))
        try:
            return text, await self._session.ask(request, text, **fields)
        except Failure as failure:
            raise Unavailable(f"Lean could not read the file: {failure}") from None

    async def _read(self, source: str) -> Reading:
        await self._options(source)
        key = (source, await self._session.refresh(source, build=True))
        if self._last is None or self._last[0] != key:
            text, outline = await self._ask("outline", source)
            self._last = key, Reading(source, text, outline["entries"], outline["notes"])
        return self._last[1]

    async def outline(self) -> list[OutlineEntry]:
        reading = await self._read(clean(self.text))
        text = reading.text
        errors = [text.diagnostic(note) for note in reading.notes if note["severity"] == "error"]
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

    async def goals(self, line: int, column: int) -> list[str]:
        source = clean(self.text)
        lines = source.split("\n")
        if not 1 <= line <= len(lines) or column < 0:
            raise BadInput(f"There is no line {line}, column {column}: the file has {len(lines)} lines.")
        await self._options(source)
        await self._session.refresh(source, build=True)
        text = await self._session.opening(source, settings=await self._options(source))
        position = {"line": text.line_of_original(line), "column": min(column, len(lines[line - 1]))}
        goals: list[str] = (await self._ask("goals", source, position=position))[1]
        return goals

    async def theorem(self, name: str) -> tuple[Claim, Proof]:
        source = clean(self.text)
        reading = await self._read(source)
        entry = reading.entry(name)
        start = reading.span(entry)[0]
        # Earlier theorems that are open or broken are left out if it can be done: no proof may lean on them.
        faults = [reading.text.original_offset(n["start"]) for n in reading.notes if _is_fault(n)]
        earlier = [reading.span(e) for e in reading.entries if e["kind"] in claims.THEOREMS]
        unsound = [(a, b) for a, b in earlier if b <= start and any(a <= fault < b for fault in faults)]
        shorter = source[: reading.span(entry)[1]]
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
        finally:
            self._last = None
        return claim, Proof(body=source[slice(*reading.body(entry))])

    async def check(self, name: str) -> Certificate | Rejection:
        return await self._gate.certify(*await self.theorem(name))

    async def complete(self, name: str, proof: Proof) -> Rejection | None:
        source = clean(self.text)
        reading = await self._read(source)
        entry = reading.entry(name)
        start, end = reading.body(entry)
        if (body := _only_in_placeholders(source[start:end], proof)) is None:
            return Rejection(reason="the proof changes more than the theorem's `sorry`s")
        claim, _ = await self.theorem(name)
        if isinstance(verdict := await self._gate.certify(claim, Proof(body=body)), Rejection):
            return Rejection(reason=f"the proof does not check inside the theorem alone: {verdict.reason}")
        edited = source[:start] + body + source[end:]
        after = await self._read(edited)
        if _errors(after) > _errors(reading):
            return Rejection(
                reason=f"the proof does not check in the file: {after.text.complaint(after.notes)}"
            )
        taken = (await self._session.imports(source)).taken
        if prelude.needed((edited,), taken) and not prelude.needed((source,), taken):
            return Rejection(reason="the proof needs definitions that only its certificate has")
        self.text = edited
        return None


def _is_fault(note: dict[str, Any]) -> bool:
    return bool(note["severity"] == "error" or note["tag"] == "sorry")


def _errors(reading: Reading) -> int:
    return sum(note["severity"] == "error" for note in reading.notes)


def _only_in_placeholders(old: str, proof: Proof) -> str | None:
    """`proof` as a change to the placeholders of `old` alone, with its lemmas moved into them."""
    holes = [found.span() for found in splicing.PLACEHOLDER.finditer(without_comments(old))]
    if splicing.is_placeholder(old):
        [(start, end)] = holes
        script = splicing.tactics(splicing.inlined(proof).body)
        term = "by" not in without_comments(old)
        return old[:start] + splicing.fitted(old, start, end, script, term=term) + old[end:]
    edges = [0, *(edge for hole in holes for edge in hole), len(old)]
    fixed = [re.escape(old[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    found = re.fullmatch("(.+?)".join(fixed), proof.body, re.DOTALL)
    if found is None:
        return None
    body, names = proof.body, set(declared_in(proof.lemmas))
    for index in range(len(holes), 0, -1):
        (start, end), filling = found.span(index), found[index]
        if not names.isdisjoint(names_in(filling)):
            term = re.match(r"\(?by\b", filling) is not None
            column = start - body.rfind("\n", 0, start) - 1
            own_lines = filling if filling.startswith("\n") else "\n" + " " * column + filling
            nested = filling if term else f"by{own_lines}"
            script = splicing.tactics(splicing.inlined(Proof(body=nested, lemmas=proof.lemmas)).body)
            body = body[:start] + splicing.fitted(body, start, end, script, term=term) + body[end:]
    return body
