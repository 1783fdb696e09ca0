"""Induction with lemma discovery, and the laws of a file of definitions."""

from agentic_research.provers.lean.induction.proving import prove_by_induction

__all__ = ["prove_by_induction"]
