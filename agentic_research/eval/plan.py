"""What an evaluation is asked to do. It is stored, so a resumed one does the same."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from agentic_research.eval import benchmarks, problems
from agentic_research.eval.problems import Problem
from agentic_research.models.base import Frozen
from agentic_research.models.errors import BadInput
from agentic_research.models.request import Command, Dollars

Mode = Literal["prove", "refute", "conjecture", "research"]
COMMANDS: dict[Mode, Command] = {
    "prove": "prove",
    "refute": "check",
    "conjecture": "explore",
    "research": "research",
}


class Plan(Frozen):
    """The fields are named after the options of `eval`."""

    problems: Path | None = None
    benchmark: str | None = None
    data_dir: Path | None = None
    split: str = "test"
    answers: Literal["given", "skip"] = "given"
    sample_size: Annotated[int, Field(ge=1)] | None = None
    seed: int = 0
    mode: Mode = "prove"
    pass_k: Annotated[int, Field(ge=1)] = 1
    extended_thinking: bool = False
    attempt_budget: Dollars | None = None

    def chosen(self) -> Iterable[Problem]:
        found: Iterable[Problem]
        if self.benchmark and not self.problems:
            given = self.answers == "given"
            found = benchmarks.load(self.benchmark, self.split, self.data_dir, give_answers=given)
        elif self.problems and not self.benchmark:
            if self.model_fields_set & {"data_dir", "split", "answers"}:
                raise BadInput("--data-dir, --split and --answers go with --benchmark.")
            found = problems.load(self.problems)
        else:
            raise BadInput("Give either --problems or --benchmark.")
        return problems.sample(found, self.sample_size, self.seed) if self.sample_size else found
