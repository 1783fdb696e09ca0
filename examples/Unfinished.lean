/-! `agentic-research prove examples/Unfinished.lean` replaces each placeholder; `--write` saves the result. -/

/-- The sum of the first `n` odd numbers. -/
def odds : Nat → Nat
  | 0 => 0
  | n + 1 => odds n + (2 * n + 1)

theorem odds_eq_square (n : Nat) : odds n = n * n := by
  sorry

/-- A proof that is half written keeps its shape. -/
theorem le_odds (n : Nat) : n ≤ odds n := by
  induction n with
  | zero => exact Nat.le_refl 0
  | succ n ih => sorry
