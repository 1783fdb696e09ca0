"""What a report says, in the order of saying it, whatever its format."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING

from agentic_research.models.errors import BadInput
from agentic_research.models.proof import Certificate
from agentic_research.models.result import Outcome, Result, StageCost
from agentic_research.report.cases import Cases, cases
from agentic_research.report.terminal import (
    ENDINGS,
    FOR_COMPUTING,
    LIBRARY,
    dollars,
    estimate,
    split_notes,
    standing,
)
from agentic_research.report.typeset import sentence
from agentic_research.symbolic.notation import read

if TYPE_CHECKING:
    from agentic_research.symbolic.notation import Reading

TITLES = {"prove": "Proofs", "check": "A search for a counterexample", "formalize": "A formal statement"}
"""For an idea that is too long to be the title, or is source."""
LONGEST_TITLE = 200
COMPUTED = re.compile(r"Computed: (.*?) gives (.*)", re.DOTALL)
STAGES = {"counterexample": "test, and try automation", "judge": "judge the statement"}


@dataclass
class Entry:
    """One claim."""

    number: int
    outcome: Outcome
    command: str
    parent: "Entry | None"
    children: list["Entry"] = field(default_factory=list)

    def __post_init__(self) -> None:
        outcome = self.outcome
        reading = _read(outcome.formula, outcome.formula)
        formula = reading.claim if reading else None
        formal = (outcome.formal or "").strip()
        self.is_source = formal.endswith(outcome.statement.strip()) and not outcome.formula
        self.formal = outcome.formal_statement or (outcome.statement.strip() if self.is_source else formal)
        self.definitions = formal.removesuffix(self.formal).strip()
        self.line = sentence(formula) if formula else outcome.statement
        self.statement = sentence(formula, display=True) if formula else outcome.statement
        self.cases = cases(formula, outcome.witness) if formula else None
        doubted = bool(outcome.dissent and outcome.formal)
        self.label = standing(outcome, self.command) + ", but doubted" * doubted
        self.tone = "conditional" if doubted else outcome.verdict
        self.witness = ", ".join(f"{name} = {value}" for name, value in (outcome.witness or {}).items())
        self.estimate = estimate(outcome)
        self.certificate = outcome.evidence.certificate if outcome.evidence else None
        self.file_name = PurePath(outcome.certificate or "").name
        self.preamble, self.proof = _parted(self.certificate) if self.certificate else ("", "")
        self.proof_title = {"disproved": "Disproof", "conditional": "Proof from the assumptions"}.get(
            outcome.verdict, "Proof"
        )


class Page:
    """A run."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self.entries: list[Entry] = []
        for number, outcome in enumerate(result.results, 1):
            earlier = (each for each in reversed(self.entries) if each.outcome.statement == outcome.parent)
            self.entries.append(entry := Entry(number, outcome, result.command, next(earlier, None)))
            if entry.parent:
                entry.parent.children.append(entry)
        self.roots = [entry for entry in self.entries if entry.parent is None]
        self.tally = Counter((entry.label, entry.tone) for entry in self.entries)
        self.ending = ENDINGS[result.status]
        helped = f", with {' and '.join(result.models)}" if result.models else ""
        self.credit = f"Made by agentic-research{helped}. Run {result.session_id}."
        seconds = sum(each.seconds for each in result.stages)
        total = StageCost(
            stage="all", seconds=seconds, cost_usd=result.cost_usd, model_calls=result.model_calls
        )
        self.stages = [
            (
                STAGES.get(each.stage, each.stage),
                f"{each.seconds:.1f}",
                each.model_calls,
                dollars(each.cost_usd),
            )
            for each in (*result.stages, total)
        ]
        found, self.why = split_notes(result)
        self._name(found)
        self.computed = [match.groups() for note in found if (match := COMPUTED.fullmatch(note))]
        self.computing = [
            note.removeprefix(FOR_COMPUTING) for note in found if note.startswith(FOR_COMPUTING)
        ]
        self.notes = [_with_code(note) for note in found if not note.startswith(self._said_otherwise)]

    def _name(self, notes: tuple[str, ...]) -> None:
        """Find the title, and the idea if the title is not all of it."""
        idea, is_source = self.result.idea.strip(), self.result.idea_is_source
        reading = _read(idea, notes[0].removeprefix("Read as: ")) if notes else None
        self._said_otherwise: tuple[str, ...] = ("Computed: ", FOR_COMPUTING)
        self.cases: Cases | None = None
        self.title, self.idea, self.typed = (
            TITLES.get(self.result.command, "Conjectures and verdicts"),
            idea,
            "",
        )
        if reading and (formula := reading.claim or reading.subject):
            self.title, self.idea, self.typed = sentence(formula, brief=True), "", idea
            self._said_otherwise += ("Read as: ",)
            if reading.subject and (table := cases(reading.subject, claim=False)):
                self.cases = table
                self._said_otherwise += (f"{reading.text.rpartition('; ')[2]} = ",)
        elif idea and len(idea) <= LONGEST_TITLE and not is_source:
            self.title, self.idea = idea, ""


def _with_code(note: str) -> str:
    return f"{LIBRARY}`{note.removeprefix(LIBRARY)}`" if note.startswith(LIBRARY) else note


def _read(notation: str | None, as_then: str | None) -> "Reading | None":
    """Read notation again, provided that this release reads it as the run did."""
    with suppress(BadInput):
        if notation and (reading := read(notation)).text == as_then:
            return reading
    return None


def _parted(certificate: Certificate) -> tuple[str, str]:
    """Cut a certificate where the proof's own lemmas, or else its theorem, begin."""
    source, lemmas = certificate.source, certificate.proof.lemmas.strip()
    name = re.escape(certificate.theorem.rpartition(".")[2])
    heading = re.search(rf"^[a-zA-Z ]+ [\w.]*\b{name}(?![\w'])", source, re.MULTILINE)
    start = source.find(lemmas) if lemmas and lemmas in source else heading.start() if heading else 0
    return source[:start].strip(), source[start:].strip()
