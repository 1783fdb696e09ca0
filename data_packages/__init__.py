"""Lean source that ships with the package: the prelude and the preambles by domain."""
