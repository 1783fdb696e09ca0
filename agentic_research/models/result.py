"""What a run gives back."""

from typing import Literal

from agentic_research.models.base import Frozen

Status = Literal["complete", "budget_exhausted", "timed_out", "halted", "interrupted"]
Verdict = Literal["proved", "disproved", "conditional", "open"]


class Outcome(Frozen):
    """One statement and what was shown of it."""

    statement: str
    """The claim as a mathematician reads it, or as the user gave it."""
    formal: str | None = None
    """The source that the prover elaborated."""
    verdict: Verdict = "open"
    theorem: str | None = None
    certificate: str | None = None
    """The absolute path of the certificate."""
    witness: dict[str, str] | None = None
    assumes: tuple[str, ...] = ()
    parent: str | None = None
    """The `statement` of the result that this one refines."""
    choices: tuple[str, ...] = ()
    """What was decided for the user, such as the domain of a variable."""
    notes: tuple[str, ...] = ()


class Result(Frozen):
    """A run, finished or not."""

    session_id: str
    command: str
    status: Status
    cost_usd: float = 0.0
    cost_unconfirmed_usd: float = 0.0
    model_calls: int = 0
    seconds: float = 0.0
    results: tuple[Outcome, ...] = ()
    notes: tuple[str, ...] = ()
    """What concerns the whole run: how the idea was read, computed cases, why it stopped."""
    edited: str | None = None
    """For `prove` on a file: its text with the proofs in place."""


class Progress(Frozen):
    """A conjecture has entered a stage."""

    conjecture: str
    stage: str
    label: str
    cost_usd: float
