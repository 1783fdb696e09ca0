"""Induction with lemma discovery."""

import re

from agentic_research.models.findings import Automation
from agentic_research.models.proof import Claim, Proof
from agentic_research.provers.lean.attempts import attempt
from agentic_research.provers.lean.session import Session


async def prove_by_induction(session: Session, claim: Claim, seconds: float) -> Automation:
    """Search for a proof by structural induction."""
    definitions = ", ".join(re.findall(r"(?m)^def (\S+)", claim.context))
    variables = " ".join(re.findall(r"\(([\w ]+) :", claim.statement)).split()
    if not definitions or not variables:
        return Automation()
    proofs = [Proof(body=f"by\n  induction {name} <;> grind [{definitions}]") for name in variables]
    last = (await attempt(session, claim, proofs, seconds / len(proofs)))[-1]
    return Automation(proof=last.proof if last.complete else None)
