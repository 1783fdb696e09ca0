"""Proof search with no model."""

from agentic_research.models.findings import Automation
from agentic_research.models.proof import Claim, Proof
from agentic_research.provers.lean.attempts import attempt
from agentic_research.provers.lean.session import Session


async def automate(session: Session, claim: Claim, seconds: float) -> Automation:
    proofs = [Proof(body=f"by {tactic}") for tactic in ("omega", "decide", "grind", "simp_all")]
    last = (await attempt(session, claim, proofs, seconds / len(proofs)))[-1]
    return Automation(proof=last.proof if last.complete else None)
