"""Files as people save them, and people who take their time."""

import time
import unicodedata

import pytest

from agentic_research import api
from tests.story import IDEA, agreeable, proposal

pytestmark = pytest.mark.usefixtures("warm_provers")

SOURCE = "-- Théorème\ndef double (n : Nat) := n + n\n\ntheorem twice (n : Nat) : double n = 2 * n := by\n  sorry\n"
SAVED = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "  \n\n") + "\n" * 3000,
    "no last line end": str.rstrip,
    "decomposed accents": lambda text: text.replace("é", unicodedata.normalize("NFD", "é")),
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (folder := tmp_path / "Mes idées #1 (50%?)").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_file_is_proved_written_verified_and_resumed(folder, saved):
    challenge, solution, idea = folder / "défi 1.lean", folder / "ma réponse.lean", folder / "idée 1.txt"
    for path, text in [(challenge, SOURCE), (solution, SOURCE), (idea, "n^2 + n is even\nfor every n\n")]:
        path.write_bytes(saved(text).encode())
    result = api.prove(f"{solution.name}:twice")
    assert api.resume(result.session_id).results == result.results
    api.edit(result).write()
    assert solution.read_bytes().startswith(challenge.read_bytes().partition(b":= by")[0])
    assert api.verify(challenge, solution).accepted
    assert api.prove(idea.name).results[0].verdict == "proved"


@pytest.mark.parametrize("content", ["", "\ufeff\r\n"])
def test_an_empty_solution_is_rejected(folder, content):
    (folder / "Solution.lean").write_text(content)
    answer = api.verify(SOURCE, folder / "Solution.lean")
    assert not answer.accepted and "empty" in answer.reason


def test_time_at_a_question_is_not_counted(server, monkeypatch):
    """Each question puts the event loop's clock on by an hour."""
    real, skipped = time.monotonic, []

    class Slow:
        def agree(self, _):
            skipped.append(3600)
            time.sleep(0.05)
            return True

        async def pick(self, conjectures):
            self.agree("")
            return []

    agreeable(server.on(schema="Proposals", reply={"conjectures": [proposal("Halves add up.")]}))
    api.check("n = n")
    monkeypatch.setattr(time, "monotonic", lambda: real() + sum(skipped))
    result = api.research(IDEA, confirm=Slow().agree, user=Slow())
    assert (result.status, len(skipped)) == ("complete", 2) and result.seconds < 3600
