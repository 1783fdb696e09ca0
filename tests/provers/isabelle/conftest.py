import pytest

from tests.provers.contract.isabelle import script
from tests.provers.isabelle.stand_in import StandIn, connected


@pytest.fixture
def server(tmp_path):
    with StandIn(tmp_path, script()) as stand_in:
        yield stand_in


@pytest.fixture
async def isabelle(server, tmp_path, anyio_backend):
    async with connected(tmp_path) as backend:
        yield backend


@pytest.fixture
def impatient(monkeypatch):
    """For answers that never come."""
    monkeypatch.setattr("agentic_research.provers.isabelle.session.EDITOR_SECONDS", 0.3)
    monkeypatch.setattr("agentic_research.provers.isabelle.gate.LONG_SECONDS", 0.3)
    monkeypatch.setattr("agentic_research.provers.isabelle.scratch.IMPORT_SECONDS", 0.1)
