"""What an attempt at a problem costs and gives."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Literal, Self

from pydantic import ValidationError

from agentic_research.api.inputs import read_file
from agentic_research.eval.problems import MOST_BYTES
from agentic_research.llm.wire import Reply
from agentic_research.models.base import Frozen
from agentic_research.models.errors import BadInput
from agentic_research.models.result import Status, Verdict
from agentic_research.models.spend import Call, Spend

Standing = Literal["solved", "failed", "unavailable", "skipped", "unfinished"]
"""Only the first two enter pass@k."""


class Bill(Frozen):
    cost_usd: float = 0.0
    cost_unconfirmed_usd: float = 0.0
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    @classmethod
    def of(cls, calls: Collection[Call]) -> Self:
        spend = Spend.of(calls, 0)
        usages = [Reply.model_validate_json(call.reply).usage for call in calls if call.reply]
        return cls(
            cost_usd=spend.cost_usd,
            cost_unconfirmed_usd=spend.unconfirmed_usd,
            model_calls=spend.calls,
            input_tokens=sum(usage.input_tokens for usage in usages if usage),
            output_tokens=sum(usage.output_tokens for usage in usages if usage),
        )

    @property
    def charge_usd(self) -> float:
        """What it counts for against a budget."""
        return self.cost_usd + self.cost_unconfirmed_usd

    def __add__(self, other: "Bill") -> "Bill":
        return Bill(**{name: round(getattr(self, name) + getattr(other, name), 10) for name in _BILLED})


_BILLED = tuple(Bill.model_fields)


class Quality(Frozen):
    """How good one conjecture is."""

    statement: str
    formalizable: bool = False
    non_trivial: bool = False
    refuted: bool = False
    relevant: bool | None = None
    """`None` if there is no model to judge that."""

    @property
    def good(self) -> bool:
        return self.formalizable and self.non_trivial and not self.refuted and self.relevant is not False


class _Findings(Frozen):
    id: str | int
    attempt: int = 1
    outcome: Standing
    verdict: Verdict = "open"
    """That of the first result, as are the next three."""
    theorem: str | None = None
    certificate: str | None = None
    witness: dict[str, str] | None = None
    status: Status | None = None
    """`None` if the problem could not be run."""
    error: str | None = None
    warnings: tuple[str, ...] = ()
    """What the model's provider did that the user should know of."""
    starved: bool = False
    """Whether it failed for want of money that a larger total budget would give it."""
    digest: str = ""
    """Of the problem's text."""
    answer: str | None = None
    results: tuple[dict[str, object], ...] = ()
    """Every statement of the run, conjectures and refinements included."""
    quality: tuple[Quality, ...] = ()
    seconds: float = 0.0


class Row(Bill, _Findings):
    """How one attempt at one problem went."""


def read_rows(path: Path) -> Iterator[Row]:
    for number, line in enumerate(read_file(path, MOST_BYTES).split("\n"), 1):
        try:
            if line.strip():
                yield Row.model_validate_json(line)
        except ValidationError as error:
            raise BadInput(f"Line {number} of {path} is not a row that `eval` wrote.") from error
