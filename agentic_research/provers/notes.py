"""Place a message in a text."""

from typing import Literal

from agentic_research.models.proof import Diagnostic


def note(
    text: str,
    at: tuple[int, int],
    message: str,
    severity: Literal["error", "warning", "information"] = "error",
) -> Diagnostic:
    (line, column), (end_line, end_column) = (
        (text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset) - 1) for offset in at
    )
    excerpt = text[at[0] - column :].partition("\n")[0]
    return Diagnostic(
        severity=severity,
        message=message,
        line=line,
        column=column,
        end_line=end_line,
        end_column=end_column,
        excerpt=excerpt,
    )
