"""The harness: every problem on one warm prover, under one budget."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from agentic_research.api import work
from agentic_research.api.host import wait
from agentic_research.api.options import Options, settings_of
from agentic_research.eval.problems import Problem, load
from agentic_research.llm.meter import Cap
from agentic_research.models.base import Frozen
from agentic_research.models.errors import BadInput, ResearchError
from agentic_research.models.request import Command, Request
from agentic_research.models.result import Progress, Result, Status, Verdict
from agentic_research.models.spend import Spend
from agentic_research.provers.backend import ProverBackend
from agentic_research.storage.runs import Run, default_store, new_id

MODES: dict[str, Command] = {
    "prove": "prove",
    "refute": "check",
    "conjecture": "explore",
    "research": "research",
}
BUDGET_USD = 20.0


class Row(Frozen):
    """How one problem went. The verdict is that of its first result."""

    id: str | int
    verdict: Verdict = "open"
    theorem: str | None = None
    certificate: str | None = None
    seconds: float = 0.0
    cost_usd: float = 0.0
    cost_unconfirmed_usd: float = 0.0
    model_calls: int = 0
    status: Status | None = None
    """`None` if the problem could not be run."""
    error: str | None = None
    witness: dict[str, str] | None = None
    results: tuple[dict[str, object], ...] = ()
    """Every statement of the run, conjectures and refinements included."""


class Evaluation(Frozen):
    """How all the problems went."""

    status: Status
    output: str
    problems: int
    verdicts: dict[Verdict, int]
    errors: int
    seconds: float
    cost_usd: float
    cost_unconfirmed_usd: float
    model_calls: int
    results: tuple[Row, ...]

    @property
    def summary(self) -> str:
        verdicts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(self.verdicts.items()))
        faults = [row.error for row in self.results if row.error]
        return (
            f"{self.problems} problems in {self.seconds:.1f} s, for ${self.cost_usd:.2f}: {verdicts}.\n"
            + (f"Errors: {len(faults)}. The first: {faults[0]}\n" if faults else "")
            + f"Status: {self.status.replace('_', ' ')}. The rows are in {self.output}"
        )


def evaluate(problems: Path, mode: str, output: Path | None, jobs: int, options: Options) -> Evaluation:
    """Write each problem's row as it ends. The time-out is for one problem, and the budget for all."""
    loaded = load(problems)
    if options.get("budget") is None:
        options = options | {"budget": BUDGET_USD}
    settings = settings_of(MODES[mode], options)
    if mode == "prove":
        settings = settings.model_copy(update={"timeout_stated": True})
    template = Request(command=MODES[mode], text="", settings=settings)
    home = default_store()
    # A store of its own keeps what earlier runs remember from reaching the problems.
    store = home / "evals" / new_id()
    output = (output or store / "results.jsonl").absolute()
    if output.exists() and output.samefile(problems):
        raise BadInput("--output names the problems file, which would be lost.")

    async def run() -> Evaluation:
        prover = await work.prover_for(template, home, options)
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
            file = output.open("w", encoding="utf-8", buffering=1)
        except OSError as error:
            raise BadInput(f"Cannot write {output}: {error.strerror}.") from error
        with file:
            harness = _Harness(
                template, store, prover, options, lambda row: print(row.model_dump_json(), file=file)
            )
            return await harness.run(loaded, jobs, output)

    return wait(run())


@dataclass
class _Harness:
    template: Request
    store: Path
    prover: ProverBackend
    options: Options
    write: Callable[[Row], None]

    def __post_init__(self) -> None:
        self._rows: list[Row] = []
        self._total = Cap(self.template.settings.budget_usd)
        self._cost = 0.0
        self._stopped: Status | None = None
        self._agreed: asyncio.Future[bool] | None = None

    async def run(self, problems: Sequence[Problem], jobs: int, output: Path) -> Evaluation:
        start, waiting = time.monotonic(), iter(problems)
        workers = [
            asyncio.create_task(self._work(waiting, len(problems))) for _ in range(min(jobs, len(problems)))
        ]
        try:
            await asyncio.shield(asyncio.gather(*workers))
        except asyncio.CancelledError:
            self._stopped = "interrupted"
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)
        for problem in waiting:
            self._keep(Row(id=problem.id, error=f"Not run: the evaluation was {self._stopped}."))
        rows = self._rows
        out_of_money = any(row.status == "budget_exhausted" for row in rows)
        return Evaluation(
            status=self._stopped or ("budget_exhausted" if out_of_money else "complete"),
            output=str(output),
            problems=len(rows),
            verdicts=Counter(row.verdict for row in rows),
            errors=sum(row.error is not None for row in rows),
            seconds=time.monotonic() - start,
            cost_usd=self._cost,
            cost_unconfirmed_usd=sum(row.cost_unconfirmed_usd for row in rows),
            model_calls=sum(row.model_calls for row in rows),
            results=tuple(rows),
        )

    async def _work(self, waiting: Iterator[Problem], count: int) -> None:
        while not self._stopped and (problem := next(waiting, None)):
            self._tell(problem, f"{len(self._rows)}/{count} done")
            row = Row(id=problem.id, error=problem.fault) if problem.fault else await self._solve(problem)
            self._keep(row)
            self._tell(problem, "complete", f": {row.error or row.verdict}")
            if row.status in ("halted", "interrupted"):
                self._stopped = self._stopped or row.status

    async def _solve(self, problem: Problem) -> Row:
        start = time.monotonic()
        with Run.create(self.store, self.template.model_copy(update={"text": problem.text})) as run:
            try:
                found = _found(await work.perform(run, self.prover, {}, self._consent, self._total))
            except Exception as error:
                # Whatever goes wrong with one problem, the others are still run.
                found = {"error": str(error) if isinstance(error, ResearchError) else repr(error)}
            spend = Spend.of(run.journal.calls(), self._total.usd)
        return Row.model_validate(
            {
                "id": problem.id,
                "seconds": round(time.monotonic() - start, 4),
                "cost_usd": spend.cost_usd,
                "cost_unconfirmed_usd": spend.unconfirmed_usd,
                "model_calls": spend.calls,
                **found,
            }
        )

    async def _consent(self, question: str) -> bool:
        """Ask once for all the problems."""
        if (confirm := self.options.get("confirm")) is None:
            return True
        self._agreed = self._agreed or asyncio.ensure_future(asyncio.to_thread(confirm, question))
        return await asyncio.shield(self._agreed)

    def _keep(self, row: Row) -> None:
        self._rows.append(row)
        self._cost += row.cost_usd
        self.write(row)

    def _tell(self, problem: Problem, stage: str, news: str = "") -> None:
        if on_progress := self.options.get("on_progress"):
            label = f"{problem.id}{news}"
            on_progress(Progress(conjecture=str(problem.id), stage=stage, label=label, cost_usd=self._cost))


def _found(result: Result) -> dict[str, object]:
    fields = {"statement", "verdict", "theorem", "certificate", "witness", "assumes", "parent", "dissent"}
    results = [outcome.model_dump(include=fields) for outcome in result.results]
    error = result.notes[-1] if result.status == "halted" else None
    return {**(results[0] if results else {}), "status": result.status, "error": error, "results": results}
