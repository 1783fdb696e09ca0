"""Made-up repositories in the formats of the published ones."""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from agentic_research.eval.benchmarks import BENCHMARKS, load
from agentic_research.eval.plan import Plan
from agentic_research.eval.runner import evaluate
from agentic_research.models.errors import BadInput, Unavailable
from tests.cli.shell import run_json

pytestmark = pytest.mark.usefixtures("warm_provers")

MINI = {
    "MiniF2F/Test/easy_1.lean": "\ufeffset_option maxHeartbeats 0\r\n\r\ntheorem easy_1 (n : Nat) : n ≤ n + 1 := by sorry",
    "MiniF2F/Test/false_2.lean": "theorem false_2 (n : Nat) : n < 2 := by sorry",
    "MiniF2F/Test/real_3.lean": "import Mathlib\n\nopen Real\n\ntheorem real_3 (x : ℝ) : x = x := by sorry",
    "MiniF2F/Test/hidden_4.lean": "-- theorem hidden_4 : True := by sorry",
    "MiniF2F/Valid/other_5.lean": "theorem other_5 : True := by sorry",
}
PUTNAM = {
    "lean4/src/putnam_1900_a1.lean": "import Init\n\nabbrev putnam_1900_a1_solution : Nat → Nat := sorry\n-- fun n => 2 * n\n"
    "/--\nFind the double, and do not be sorry.\n-/\ntheorem putnam_1900_a1\n(n : Nat)\n: n + n = putnam_1900_a1_solution n :=\nsorry\n",
    "lean4/src/putnam_1900_a2.lean": "theorem putnam_1900_a2 : 1 < 2 :=\nsorry\n",
    "lean4/src/putnam_1900_a3.lean": "noncomputable abbrev putnam_1900_a3_solution : Nat := sorry\ntheorem putnam_1900_a3 : 1 = putnam_1900_a3_solution :=\nsorry\n",
    "lean4/src/putnam_1900_a4.lean": "def gap : Nat := sorry\ntheorem putnam_1900_a4 : gap = gap :=\nsorry\n",
}


def repository(files):
    root = Path("dépôt one").absolute()
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def committed(root):
    git = ["git", "-C", root, "-c", "user.name=t", "-c", "user.email=t@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Change"], ["rev-parse", "HEAD"]):
        done = subprocess.run([*git, *step], check=True, capture_output=True, text=True)
    return done.stdout.strip()


def test_absent_mathlib_and_unloadable_files_are_counted_apart():
    code, done = run_json("eval", "--benchmark", "minif2f", "--data-dir", str(repository(MINI)))
    rows = {row["id"]: row for row in done["results"]}
    assert code == 0 and {name: row["outcome"] for name, row in rows.items()} == {
        "easy_1": "solved",
        "false_2": "failed",
        "real_3": "unavailable",
        "hidden_4": "skipped",
    }
    assert "Mathlib" in rows["real_3"]["error"] and "theorem named hidden_4" in rows["hidden_4"]["error"]
    assert (done["pass_at"]["1"]["rate"], done["pass_at"]["1"]["among"]) == (0.5, 2)


def test_splits_and_samples():
    root = repository(MINI)
    counts = [len(load("miniF2F", split, root, give_answers=True)) for split in ("test", "valid", "all")]
    assert counts == [4, 1, 5]
    assert len(Plan(benchmark="miniF2F", data_dir=root, split="all", sample_size=2).chosen()) == 2
    with pytest.raises(BadInput, match="no split"):
        load("PutnamBench", "valid", root, give_answers=True)
    with pytest.raises(BadInput, match="takes a copy"):
        load("PutnamBench", "test", root, give_answers=True)


def test_a_published_answer_is_written_in_and_said_so(stock_lean):
    done = evaluate(Plan(benchmark="PutnamBench", data_dir=repository(PUTNAM)), {})
    answered, plain, unanswered, gapped = done.results
    assert [row.outcome for row in done.results] == ["solved", "solved", "skipped", "skipped"]
    assert (answered.answer, plain.answer, done.answers_given) == ("fun n => 2 * n", None, 1)
    assert "No answer" in unanswered.error and "sorry" in gapped.error
    source = Path(answered.certificate).read_text()
    assert "((fun n => 2 * n) : Nat → Nat) n" in source and "set_option autoImplicit false" in source
    stock_lean(answered.certificate)


def test_problems_with_answers_can_be_skipped():
    found = load("PutnamBench", "test", repository(PUTNAM), give_answers=False)
    assert "asks for an answer" in found[0].fault and found[1].fault is None


def test_the_pinned_commit_is_downloaded_once(monkeypatch):
    root = repository(MINI)
    pinned = replace(BENCHMARKS["miniF2F"], url=root.as_uri(), commit=committed(root))
    committed(repository({"MiniF2F/Valid/later.lean": "theorem later : True := by sorry"}))
    monkeypatch.setenv("AGENTIC_RESEARCH_CACHE", "cache")
    monkeypatch.setitem(BENCHMARKS, "miniF2F", replace(pinned, url=(root / "absent").as_uri()))
    with pytest.raises(Unavailable, match="--data-dir"):
        load("miniF2F", "valid", None, give_answers=True)
    monkeypatch.setitem(BENCHMARKS, "miniF2F", pinned)
    for _ in range(2):
        assert [each.id for each in load("miniF2F", "valid", None, give_answers=True)] == ["other_5"]
        shutil.rmtree(root, ignore_errors=True)
