"""The person at an interactive run."""

from collections.abc import Sequence
from typing import Protocol

from agentic_research.models.result import Outcome


class User(Protocol):
    """Answers one question at a time. Answers are journaled, so a resumed run does not ask again."""

    async def pick(self, conjectures: Sequence[Outcome]) -> Sequence[str]:
        """Give the statements to work on: any of those proposed, as they are or edited."""

    async def confirm(self, outcome: Outcome) -> str | None:
        """Accept `outcome.reading` as what was meant with `None`, or say what is wrong with it."""
