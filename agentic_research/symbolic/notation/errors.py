"""Why an idea was not read."""

from agentic_research.models.errors import BadInput


class Prose(BadInput):
    """The idea is not in the notation, so a model may take it."""


class Unsettled(Exception):
    """The convention for this letter is at odds with what the idea says of it."""

    def __init__(self, letter: str, why: str) -> None:
        self.letter = letter
        self.reason = (
            f"`{letter}` would be taken for a whole number, but {why}. "
            f"Write `for real {letter}` or `for integer {letter}`."
        )


class Misread(Exception):
    """Reading stopped, at the character `place` if there is one to blame."""

    def __init__(self, reason: str, place: int | None = None, *, prose: bool = False) -> None:
        self.reason = reason
        self.place = place
        self.prose = prose

    def explained(self, idea: str) -> BadInput:
        message = self.reason
        if self.place is not None:
            start = max(0, self.place - 50)
            line = "".join(c if c.isprintable() else " " for c in idea[start : self.place + 24])
            message += f"\n  {line}\n  {' ' * (self.place - start)}^"
        return Prose(message) if self.prose else BadInput(message)
