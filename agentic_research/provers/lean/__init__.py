"""The Lean 4 backend."""
