import base64
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from agentic_research import BadInput, render_report, write_report
from agentic_research.storage.runs import JOURNAL, default_store
from tests.cli.shell import run, run_json
from tests.report.samples import result
from tests.story import start

TESTS = Path(__file__).parents[1]


def test_the_latest_run_becomes_a_page_whose_certificates_check(stock_lean):
    _, found = run_json("research", "2^n > n^2")
    assert found["idea"] == "2^n > n^2" and found["results"][0]["formula"] == "for all n ∈ ℕ: 2^n > n^2"
    code, written = run_json("report")
    assert (code, written["session_id"], written["format"]) == (0, found["session_id"], "html")
    page = Path(written["path"]).read_text(encoding="utf-8")
    assert "<msup>" in page and "refines" in page and str(Path.cwd()) not in page
    [_, (name, data)] = re.findall('download="(.*?)" href=".*?base64,(.*?)"', page)
    Path(name).write_bytes(base64.b64decode(data))
    assert Path(name).read_bytes() == Path(found["results"][1]["certificate"]).read_bytes()
    stock_lean(name)

    assert run("report", found["session_id"], "--output", "a.tex").returncode == 0
    assert r"\documentclass" in Path("a.tex").read_text(encoding="utf-8")
    assert "| holds | yes | yes | **no** |" in run("report", "--format", "markdown", "--output", "-").stdout


def test_the_example_of_definitions_has_laws():
    shutil.copy(TESTS.parent / "examples/Lists.lean", ".")
    _, found = run_json("research", "Lists.lean")
    assert any(
        each["verdict"] == "proved" and "mirror (mirror" in each["statement"] for each in found["results"]
    )
    assert "```\n/-! Definitions" in render_report(found["session_id"], "markdown")


def test_a_run_from_before_reports_has_one():
    folder = default_store() / "runs" / "format-1"
    folder.mkdir(parents=True)
    with closing(sqlite3.connect(folder / JOURNAL)) as db:
        db.executescript((TESTS / "storage/format-1.sql").read_text(encoding="utf-8"))
    assert "1 proved" in render_report("format-1")


def test_a_run_without_a_result_says_what_to_do():
    assert run_json("report")[0] == 2
    with start("prove", "1 = 1", paid=False) as unfinished, pytest.raises(BadInput, match="still going"):
        write_report(unfinished.session_id)
    code, answer = run_json("report")
    assert code == 2 and f"agentic-research resume {unfinished.session_id}" in answer["error"]


def test_only_a_report_is_overwritten():
    Path("paper.tex").write_text("My paper")
    for output, why in (("paper.tex", "not a report"), ("no/such.html", "Cannot write"), ("a.pdf", "PDF")):
        with pytest.raises(BadInput, match=why):
            write_report(result(), output)
    assert Path("paper.tex").read_text() == "My paper"
    for output in ("a.html", "a.md", "a.tex"):
        assert write_report(result(), output) == write_report(result(), output)
