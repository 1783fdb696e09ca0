"""Proof assistants behind one protocol."""
