"""The provers by name."""

from collections.abc import Callable
from pathlib import Path

from agentic_research.models.errors import BadInput
from agentic_research.models.prover import Health
from agentic_research.provers.backend import ProverBackend
from agentic_research.provers.lean import discovery
from agentic_research.provers.lean.backend import LeanBackend

Consent = Callable[[str], bool]
"""Answers a yes-or-no question before a large download."""

SUFFIXES = {".lean": "lean", ".sml": "hol4", ".thy": "isabelle"}
"""The prover that reads each kind of source file."""

BUILD_SCRIPTS = ("lakefile.lean", "Holmakefile")
"""Source files that a build tool runs as programs."""


def project_root(prover: str, project: Path | None, near: Path) -> Path | None:
    """The folder that decides which libraries `open_prover` would use; one prover serves all inside it."""
    return discovery.project_root(project, near) if prover == "lean" else project or near


def _require(prover: str) -> None:
    if prover not in SUFFIXES.values():
        raise BadInput(f"No prover is named {prover}. The provers are {', '.join(SUFFIXES.values())}.")


async def open_prover(prover: str, project: Path | None, near: Path, consent: Consent) -> ProverBackend:
    """Open a prover for `project`, or else for the project around `near`, installing it on first need."""
    _require(prover)
    if prover == "hol4":
        from agentic_research.provers.hol4.backend import open_backend

        return await open_backend(project, near)
    if prover == "isabelle":
        from agentic_research.provers.isabelle import backend as isabelle

        return await isabelle.open_backend(project, near)
    return await LeanBackend.open(project, near, consent)


async def set_up(prover: str, project: Path | None, near: Path, consent: Consent, *, mathlib: bool) -> Health:
    """Make a prover work, with its large mathematical library if that is asked for."""
    _require(prover)
    if prover == "hol4":
        from agentic_research.provers.hol4 import backend as hol4

        return await hol4.set_up(project, near)
    if prover == "isabelle":
        from agentic_research.provers.isabelle import backend as isabelle

        return await isabelle.set_up(project, near)
    return await discovery.set_up(project, near, consent, with_mathlib=mathlib)


async def examine(project: Path | None, near: Path) -> dict[str, Health]:
    """Say what is found of each prover, changing nothing."""
    from agentic_research.provers.hol4 import backend as hol4
    from agentic_research.provers.isabelle import backend as isabelle

    found = {"lean": discovery.examine, "isabelle": isabelle.examine, "hol4": hol4.examine}
    return {name: await look(project, near) for name, look in found.items()}
