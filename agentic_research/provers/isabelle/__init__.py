"""Isabelle/HOL, through the I/Q server that the user runs in Isabelle/jEdit."""
