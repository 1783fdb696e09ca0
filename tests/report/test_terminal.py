from rich.console import Console

from agentic_research.models.proof import Certificate, Proof
from agentic_research.models.result import Evidence, LemmaNode, Outcome, Result
from agentic_research.report.terminal import show_result

PROOF = Certificate(verdict="proved", theorem="t", source="", suffix=".lean", proof=Proof(body=""), axioms=())


def shown(*outcomes, status="complete", command="prove", **fields):
    console = Console(width=80, color_system=None)
    with console.capture() as captured:
        show_result(
            console, Result(session_id="id-1", command=command, status=status, results=outcomes, **fields)
        )
    return captured.get()


def test_conditional_is_never_shown_as_proved():
    text = shown(
        Outcome(statement="A", evidence=Evidence(certificate=PROOF, path="/c.lean", assumes=("RH",)))
    )
    assert "CONDITIONAL" in text and "RH" in text and "proved" not in text.lower()


def test_a_dissent_and_an_uncertified_witness_are_called_that():
    text = shown(
        Outcome(statement="A", formal="theorem t : B", dissent=("It drops n = 0.",), witness={"n": "3"})
    )
    assert all(
        part in text for part in ("WARNING", "It drops n = 0.", "theorem t : B", "n = 3 (not certified)")
    )


def test_text_stays_text():
    text = shown(Outcome(statement="[/bold] xs[i] :smile: \x1b[2J"), notes=("[red]",))
    assert "[/bold] xs[i] :smile:" in text and "[red]" in text and "\x1b" not in text


def test_prose_fits_eighty_columns_and_paths_stay_whole():
    path = "/" + "folder/" * 20 + "c.lean"
    text = shown(
        Outcome(statement="word " * 60, notes=("x" * 200,), evidence=Evidence(certificate=PROOF, path=path))
    )
    assert path in text
    assert max(len(line) for line in text.splitlines() if path not in line) <= 80


def test_long_definitions_are_left_out_whole_and_brackets_are_not_broken():
    theorem = "theorem t " + "(h : n ≤ m) " * 12 + ": P"
    text = shown(Outcome(statement="A", formal="def f := 1\n" * 30 + theorem, formal_statement=theorem))
    assert "after 30 lines" in text and "def f" not in text and text.count("(h : n ≤ m)") == 12
    assert max(map(len, text.splitlines())) <= 80


def test_an_open_claim_shows_which_lemmas_are_open():
    inner = LemmaNode(name="hard", statement="", status="open")
    outer = LemmaNode(name="step", statement="", status="open", lemmas=(inner,))
    assert "step: open\n               hard: open" in shown(Outcome(statement="A", lemmas=(outer,)))


def test_a_command_that_tries_no_proof_does_not_call_a_claim_open():
    assert shown(Outcome(statement="A"), command="explore").startswith("PROPOSED")
    assert shown(Outcome(statement="A", formal="B"), command="formalize").startswith("STATED")
    assert shown(Outcome(statement="A"), command="formalize").startswith("OPEN")


def test_a_stopped_run_says_why_and_how_to_go_on():
    text = shown(status="budget_exhausted", notes=("No money.",), cost_usd=1.5, cost_unconfirmed_usd=0.25)
    assert all(
        part in text for part in ("No money.", "$1.50", "$0.25", "agentic-research resume id-1 --budget")
    )
