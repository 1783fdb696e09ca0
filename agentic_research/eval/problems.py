"""Problems from a JSON Lines file."""

import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from agentic_research.api.inputs import decode, read_file
from agentic_research.models.errors import BadInput

MOST_BYTES = 200_000_000


@dataclass(frozen=True)
class Problem:
    """One line of the file. A line that cannot be used is still a problem, so that it gets its row."""

    id: str | int
    text: str = ""
    fault: str | None = None


class _Line(BaseModel):
    id: str | int | None = None
    header: str | None = None
    statement: str | None = None
    idea: str | None = None


def load(path: Path) -> list[Problem]:
    lines = enumerate(read_file(path, MOST_BYTES).split("\n"), 1)
    problems = [_problem(line, f"line {number}") for number, line in lines if line.strip()]
    if all(problem.fault for problem in problems):
        raise BadInput(f"{path} holds no problem. Each line must be one JSON object. {problems[0].fault}")
    return problems


def _problem(text: str, place: str) -> Problem:
    name: str | int = place
    try:
        fields = json.loads(text)
        if isinstance(fields, dict) and isinstance(fields.get("id"), str | int):
            name = fields["id"]
        line = _Line.model_validate(fields)
        source = "\n\n".join(filter(None, [line.header, line.statement])) if line.statement else line.idea
        return Problem(
            name, decode((source or "").encode(errors="surrogatepass"), "its `statement` or `idea`")
        )
    except ValidationError as error:
        fault = error.errors()[0]
        reason = f"`{fault['loc'][0]}` must be a string." if fault["loc"] else "it is not a JSON object."
    except (ValueError, RecursionError) as error:
        reason = f"it is not JSON ({getattr(error, 'msg', error)})."
    except BadInput as error:
        reason = str(error)
    return Problem(name, fault=f"In {place}, {reason}")
