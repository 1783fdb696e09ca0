"""The folder of an evaluation: its plan, its problems, each row and each grant, written as they happen."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self

from agentic_research.eval.attempts import Attempt, run_folder
from agentic_research.eval.plan import Plan
from agentic_research.eval.problems import Problem
from agentic_research.eval.rows import Bill, Row
from agentic_research.models.errors import BadInput, Unavailable
from agentic_research.models.request import Request
from agentic_research.models.spend import Call
from agentic_research.storage.runs import Run, default_store, new_id

PROBLEMS = "problems.jsonl"
ROWS = "results.jsonl"


def folder_of(name: str) -> Path:
    """Find an evaluation by its id, or the latest."""
    home = default_store() / "evals"
    found = sorted((path.parent for path in home.glob(f"*/{PROBLEMS}")), key=_started)
    if name == "latest" and found:
        return found[-1]
    if re.fullmatch(r"[\w-]{1,100}", name) and home / name in found:
        return home / name
    latest = f" The latest is {found[-1].name}." if found else ""
    raise BadInput(f"There is no evaluation {name!r} under {home}.{latest}")


def _started(folder: Path) -> int:
    return (folder / PROBLEMS).stat().st_mtime_ns


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(f"Cannot write {path}: {error.strerror}. Mend that, then use --resume.") from error


class Ledger:
    """An evaluation is kept as a run, whose request is that of every problem but for the text."""

    def __init__(self, run: Run, folder: Path) -> None:
        self.run = run
        self.folder = folder
        self._granted: dict[str, Bill] = defaultdict(Bill)
        for call in run.journal.calls():
            lost = Bill(cost_unconfirmed_usd=call.reserved_usd)
            self._granted[call.key] += Bill.model_validate_json(call.reply) if call.reply else lost

    @classmethod
    @contextmanager
    def create(cls, plan: Plan, template: Request, problems: Iterable[Problem]) -> Iterator[Self]:
        folder = default_store() / "evals" / new_id()
        with Run(folder, template) as run:
            with ExitStack() as undo, writing(folder):
                undo.callback(shutil.rmtree, folder)
                run.journal.record("plan", Plan, plan)
                with (folder / "draft").open("w", encoding="utf-8") as file:
                    file.writelines(f"{problem.model_dump_json()}\n" for problem in problems)
                (folder / "draft").rename(folder / PROBLEMS)
                undo.pop_all()
            yield cls(run, folder)

    @classmethod
    @contextmanager
    def open(cls, name: str) -> Iterator[Self]:
        folder = folder_of(name)
        with Run(folder, None) as run:
            yield cls(run, folder)

    @cached_property
    def plan(self) -> Plan:
        if plan := self.run.journal.fact("plan", Plan):
            return plan
        raise self.run.journal.damaged("it holds no plan")

    def problems(self) -> Iterator[tuple[int, Problem]]:
        with (self.folder / PROBLEMS).open("rb") as file:
            yield from enumerate(map(Problem.model_validate_json, file), 1)

    def attempts(self) -> Iterator[Attempt]:
        """Every problem has its first attempt before any has its second, so the budget goes to those."""
        for number in range(1, self.plan.pass_k + 1):
            for place, problem in self.problems():
                yield Attempt(problem, place, number)

    def row(self, attempt: Attempt) -> Row | None:
        return self.run.journal.fact(attempt.key, Row)

    def record(self, attempt: Attempt, row: Row | None) -> None:
        self.run.journal.record(attempt.key, Row, row)

    def rows_by_problem(self) -> Iterator[list[Row]]:
        numbers = range(1, self.plan.pass_k + 1)
        for place, problem in self.problems():
            yield [row for number in numbers if (row := self.row(Attempt(problem, place, number)))]

    def run_of(self, attempt: Attempt, request: Request) -> Run:
        """Open the attempt's run on this machine. One that may have paid goes on from its journal."""
        folder = run_folder(self.folder / "attempts" / attempt.key)
        if self._may_have_paid(attempt):
            run = Run(folder, None)
            run.restart(request)
            return run
        shutil.rmtree(folder, ignore_errors=True)
        run = Run(folder, request)
        if request.settings.model:
            # Tells a journal that was killed half made from one that is damaged.
            with writing(folder):
                (folder / "made").touch()
        return run

    def grant(self, attempt: Attempt, usd: float) -> int:
        """Record money handed to another machine. Until it is settled, all of it counts as spent."""
        return self.run.journal.reserve(attempt.key, "", usd)

    def settle(self, number: int, attempt: Attempt, usd: float, bill: Bill) -> None:
        call = Call(key=attempt.key, reserved_usd=usd, cost_usd=bill.charge_usd, reply=bill.model_dump_json())
        self.run.journal.settle(number, call)

    def spent_elsewhere(self, attempt: Attempt) -> Bill:
        """What other machines spent on the attempt before the evaluation was last resumed."""
        return self._granted.get(attempt.key, Bill())

    def spent(self, attempt: Attempt) -> Bill:
        """The same, with what this machine has spent on it."""
        if not self._may_have_paid(attempt):
            return self.spent_elsewhere(attempt)
        with Run(run_folder(self.folder / "attempts" / attempt.key), None) as run:
            return self.spent_elsewhere(attempt) + Bill.of(run.journal.calls())

    def _may_have_paid(self, attempt: Attempt) -> bool:
        return (run_folder(self.folder / "attempts" / attempt.key) / "made").exists()
