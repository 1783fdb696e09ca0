"""A user's file as the worker read it: its declarations, and where their proofs and `sorry`s are."""

import re
from dataclasses import dataclass
from typing import Any

from agentic_research.models.errors import BadInput
from agentic_research.provers.lean import claims
from agentic_research.provers.lean.lemmas import declared_in, names_in
from agentic_research.provers.lean.splicing import PLACEHOLDER
from agentic_research.provers.lean.text import Text, without_comments

Entry = dict[str, Any]

NEXT_DECLARATION = re.compile(r"(?m)^(?:@\[|(?:theorem|lemma|def|example|instance|end)\b)")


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

    @property
    def errors(self) -> list[dict[str, Any]]:
        return [note for note in self.notes if is_error(note)]

    def obligations(self, entry: Entry) -> dict[str, tuple[int, int]]:
        """The `sorry`s of a definition, numbered from the last so that filling one renames none after it."""
        if entry["kind"] in claims.THEOREMS or not entry["unfinished"]:
            return {}
        holes = list(PLACEHOLDER.finditer(without_comments(self.source), *self.span(entry)))
        return {f"{entry['name']}.sorry_{len(holes) - n}": hole.span() for n, hole in enumerate(holes)}

    def sound_up_to(self, entry: Entry, end: int) -> str:
        """The source up to `end`, less the open or broken theorems before `entry` that nothing cites."""
        faults = [n for n in self.notes if is_error(n) or n["tag"] == "sorry"]
        places = [self.text.original_offset(note["start"]) for note in faults]
        earlier = [self.span(e) for e in self.entries if e["kind"] in claims.THEOREMS]
        source, start = self.source[:end], self.span(entry)[0]
        for a, b in reversed(
            [(a, b) for a, b in earlier if b <= start and any(a <= at < b for at in places)]
        ):
            if names_in(source[b:]).isdisjoint(declared_in(source[a:b])):
                source = source[:a] + source[b:].lstrip("\n")
        return source


def as_far_as(source: str, name: str) -> str:
    """The source without what surely comes after a theorem, which would only cost time to elaborate."""
    code, last = without_comments(source), name.rpartition(".")[2]
    places = list(re.finditer(rf"(?:theorem|lemma)\s+(?:\S*\.)?{re.escape(last)}(?![\w'])", code))
    following = NEXT_DECLARATION.search(code, places[-1].end()) if places else None
    return source[: len(code[: following.start()].rstrip())] + "\n" if following else source


def is_error(note: dict[str, Any]) -> bool:
    return bool(note["severity"] == "error")
