"""Small sets of problems."""

import json
from pathlib import Path

from agentic_research.eval.plan import Plan
from tests import story

MODEL = {"model": "claude-opus-4-6"}
NOTHING = {"conjectures": [story.proposal("Addition commutes.", known_as="Nat.add_comm")]}
"""An answer that leaves no conjecture, so an idea takes just two calls."""


def problems(*lines):
    path = Path("problems.jsonl")
    text = "\r\n".join(
        line if isinstance(line, str) else json.dumps(line, ensure_ascii=False) for line in lines
    )
    path.write_text(text, encoding="utf-8-sig")
    return path


def ideas(count, **plan):
    lines = ({"id": n, "idea": f"what functions applied twice can do, take {n}"} for n in range(count))
    return Plan(problems=problems(*lines), mode="conjecture", **plan)


def shifts(count, **plan):
    """Claims that only the scripted model proves."""
    return Plan(
        problems=problems(*({"id": k, "statement": story.shift(k)} for k in range(1, count + 1))), **plan
    )


def rows_of(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]
