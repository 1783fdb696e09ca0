import json
import threading
from pathlib import Path

import pytest

from agentic_research.eval.problems import load
from agentic_research.eval.runner import evaluate
from agentic_research.models.errors import BadInput
from tests import story
from tests.cli.shell import run
from tests.llm.asking import billed
from tests.scripted import Error, Hang

pytestmark = pytest.mark.usefixtures("warm_provers")


def problems(*lines):
    path = Path("problems.jsonl")
    text = "\r\n".join(
        line if isinstance(line, str) else json.dumps(line, ensure_ascii=False) for line in lines
    )
    path.write_text(text, encoding="utf-8-sig")
    return path


def ideas(count):
    return problems(
        *({"id": n, "idea": f"what functions applied twice can do, take {n}"} for n in range(count))
    )


def test_every_problem_gets_a_row(stock_lean):
    path = problems(
        {"id": "true", "header": "def d (n : Nat) := n + n", "statement": "theorem t : d 2 = 4", "more": [1]},
        "",
        {"id": 7, "statement": "theorem t (n : Nat) : n < 3"},
        {"id": "broken", "statement": "theorem t : nonsense"},
        {"id": "bare"},
        "{oops",
    )
    done = run(
        "eval", "--problems", str(path), "--jobs", "2", "--timeout", "60", "--output", "out/rows.jsonl"
    )
    rows = {row["id"]: row for row in map(json.loads, Path("out/rows.jsonl").read_text().splitlines())}
    assert done.returncode == 0 and "1 proved" in done.stdout
    assert {name: (row["verdict"], row["error"] is None) for name, row in rows.items()} == {
        "true": ("proved", True),
        7: ("disproved", True),
        "broken": ("open", False),
        "bare": ("open", False),
        "line 6": ("open", False),
    }
    assert {"id", "verdict", "theorem", "certificate", "seconds", "cost_usd"} <= set(rows["bare"])
    stock_lean(rows["true"]["certificate"])


def test_concurrent_problems_share_one_budget(server):
    server.bill_maximum, server.delay = True, 0.1
    story.shifts(server, 1)
    done = evaluate(ideas(8), "conjecture", None, 4, {"budget": 1.0, "model": "claude-opus-4-6"})
    assert (done.status, done.problems) == ("budget_exhausted", 8)
    assert done.cost_usd == pytest.approx(billed(server)) and 0.5 < done.cost_usd <= 1


def test_jobs_run_at_once(server):
    all_there = threading.Barrier(3, timeout=60)
    server.on(schema="Survey", reply=lambda _: {"is_claim": False, "domain": str(all_there.wait())})
    story.shifts(server, 1)
    assert evaluate(ideas(3), "conjecture", None, 3, {}).status == "complete"
    assert server.most_at_once == 3


def test_each_problem_has_its_own_time_out(server):
    server.on(reply=Hang())
    done = evaluate(ideas(2), "conjecture", None, 1, {"timeout": 0.5})
    assert [row.status for row in done.results] == ["timed_out"] * 2 and done.status == "complete"


def test_a_halted_model_ends_the_evaluation_with_every_row(server):
    server.on(reply=Error(401))
    done = evaluate(ideas(3), "conjecture", None, 1, {})
    assert (done.status, done.errors, len(server.requests)) == ("halted", 3, 1)


def test_the_problems_are_never_overwritten():
    path = ideas(1)
    with pytest.raises(BadInput, match="--output"):
        evaluate(path, "prove", path, 1, {})
    assert len(load(path)) == 1


def test_a_file_of_another_kind_is_refused():
    with pytest.raises(BadInput, match="one JSON object"):
        load(problems("[", '"a"', "]"))
