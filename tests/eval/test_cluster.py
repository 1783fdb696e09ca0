"""Only the workers have the model's key, and the caller sees none of their folders."""

import signal
import socket
from pathlib import Path

import psutil
import pytest
from distributed import Client

from agentic_research.eval.plan import Plan
from agentic_research.eval.runner import evaluate, resume
from agentic_research.models.errors import Unavailable
from tests import story
from tests.cli.shell import ending, run_json, started
from tests.eval.loopback import Loopback
from tests.eval.sets import MODEL, NOTHING, ideas, problems
from tests.llm.asking import billed
from tests.scripted import Hang, Scripted


@pytest.fixture(scope="module")
def running(no_accounts):
    with Scripted() as server, Loopback() as cluster:
        story.agreeable(server)
        yield server, cluster


@pytest.fixture
def model(running):
    server, _ = running
    server.requests.clear()
    server.bills.clear()
    server.bill_maximum = False
    return server.on(schema="Proposals", reply=NOTHING, first=True)


@pytest.fixture
def cluster(running):
    server, cluster = running
    while sum(worker.poll() is None for worker in cluster.workers) < 2:
        cluster.add_worker(server.environment)
    cluster.wait_for_workers()
    return cluster


def command(cluster, plan, *more):
    where = ("--problems", str(plan.problems), "--scheduler", cluster.address)
    return ("eval", *where, "--mode", "conjecture", "--model", MODEL["model"], *more)


def provers(cluster):
    return [{child.pid for child in psutil.Process(worker.pid).children()} for worker in cluster.workers]


def test_certificates_come_back_from_warm_provers(cluster, stock_lean):
    lines = [{"id": n, "statement": f"theorem t (n : Nat) : n + {n} ≥ 3"} for n in range(2, 10)]
    plan = Plan(problems=problems(*lines))
    done = evaluate(plan, {"no_model": True}, scheduler=cluster.address)
    rows = sorted(done.results, key=lambda row: row.id)
    assert [row.verdict for row in rows] == ["disproved"] + ["proved"] * 7
    for row in rows[:2]:
        assert Path(row.certificate).is_relative_to(Path.cwd())
        stock_lean(row.certificate)
    assert not list(cluster.folder.rglob("*.lean"))
    warm = provers(cluster)
    evaluate(plan, {"no_model": True}, scheduler=cluster.address)
    assert all(before & after for before, after in zip(warm, provers(cluster), strict=True))
    for process in (cluster.scheduler, *cluster.workers):
        assert {each.laddr.ip for each in psutil.Process(process.pid).net_connections()} == {"127.0.0.1"}


def test_the_budget_holds_across_workers_on_their_own_keys(cluster, model, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "the-callers-own")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    sent, submit = [], Client.submit
    monkeypatch.setattr(
        Client, "submit", lambda *task, **how: sent.append(repr(task)) or submit(*task, **how)
    )
    model.bill_maximum = True
    done = evaluate(ideas(10), MODEL | {"budget": 2.5}, scheduler=cluster.address)
    assert (done.status, len(done.results), done.cost_unconfirmed_usd) == ("budget_exhausted", 10, 0)
    assert done.cost_usd == pytest.approx(billed(model)) and 2 < done.cost_usd <= 2.5
    assert len(sent) > 10 and not any("the-callers-own" in task for task in sent)
    assert not any("the-callers-own" in str(request.headers) for request in model.requests)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_caller_books_its_grant_and_frees_the_worker(cluster, model, how):
    model.on(schema="Proposals", reply=[NOTHING, Hang(), NOTHING], first=True)
    with started(*command(cluster, ideas(3), "--jobs", "1", "--attempt-budget", "2")) as process:
        model.wait_for(4)
        process.send_signal(how)
        process.wait()
    done = resume("latest", Plan(), {}, scheduler=cluster.address)
    assert (done.status, done.cost_unconfirmed_usd, len(done.results)) == ("complete", 2, 3)
    assert len(model.requests) == 8
    with Client(cluster.address, set_as_default=False) as client:
        # Each worker has one thread, so this waits for the abandoned task to end.
        for worker in client.nthreads():
            assert client.submit(abs, -1, workers=worker, pure=False).result(timeout=60) == 1


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_worker_loses_and_doubles_nothing(cluster, model, how):
    model.on("take 1", schema="Proposals", reply=[Hang(), NOTHING], first=True)
    with started(*command(cluster, ideas(3), "--jobs", "1", "--budget", "8")) as process:
        model.wait_for(4)
        with Client(cluster.address, set_as_default=False) as client:
            (busy,) = (worker for worker, tasks in client.processing().items() if tasks)
            port = int(busy.rpartition(":")[2])
        for worker in cluster.workers:
            if worker.poll() is None and port in {
                each.laddr.port for each in psutil.Process(worker.pid).net_connections()
            }:
                worker.send_signal(how)
        code, done = ending(process)
    first, lost, _ = done["results"]
    assert code == 0 and [(row["id"], row["status"]) for row in done["results"]] == [
        (n, "complete") for n in range(3)
    ]
    assert (
        done["cost_unconfirmed_usd"]
        == lost["cost_unconfirmed_usd"]
        == pytest.approx((8 - first["cost_usd"]) / 2)
    )
    assert len(model.requests) == 8


def test_a_lost_scheduler_halts_the_evaluation(running, model):
    _, cluster = running
    model.on(schema="Survey", reply=Hang(), first=True)
    if not cluster.workers:
        cluster.add_worker(model.environment)
    with started(*command(cluster, ideas(2), "--jobs", "1", "--attempt-budget", "2")) as process:
        model.wait_for(1)
        cluster.scheduler.kill()
        code, done = ending(process)
    assert (code, done["outcomes"], done["cost_unconfirmed_usd"]) == (3, {"unfinished": 2}, 2)


def test_a_wrong_address_is_named(monkeypatch):
    monkeypatch.setattr("agentic_research.eval.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable, match="No Dask scheduler"):
            evaluate(ideas(1), {}, scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    code, answer = run_json("eval", "--problems", "problems.jsonl", "--scheduler", "nonsense://127.0.0.1")
    assert code == 2 and "tcp://" in answer["error"]
