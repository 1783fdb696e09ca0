"""What a user asks for. It is stored with the run, so a resumed run has the same settings."""

from typing import Literal

from agentic_research.models.base import Frozen

Command = Literal["research", "explore", "formalize", "check", "prove"]


class Settings(Frozen):
    """The options of one run. They hold no secret."""

    budget_usd: float
    timeout: float
    timeout_stated: bool = False
    """Whether the user chose the time-out, which lets a search with no model go on for all of it."""
    prover: str = "lean"
    project: str | None = None
    provider: str = "anthropic"
    model: str | None = None
    """`None` means that no model is used."""
    max_conjectures: int = 5
    max_refinements: int = 3
    critic: bool = True
    detailer: bool = True
    interactive: bool = False


class Request(Frozen):
    """One command with its input."""

    command: Command
    text: str
    path: str | None = None
    """The absolute path of the file that `text` was read from."""
    theorem: str | None = None
    """The one theorem of that file to work on."""
    settings: Settings
