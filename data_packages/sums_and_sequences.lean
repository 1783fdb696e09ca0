/-! Rational sequences indexed from 0: partial sums, differences, monotonicity, bounds and limits. -/

namespace Sequences

/-- The sum of the first `n` terms. -/
def partialSum (a : ℕ → ℚ) : ℕ → ℚ
  | 0 => 0
  | n + 1 => partialSum a n + a n

def difference (a : ℕ → ℚ) (n : ℕ) : ℚ := a (n + 1) - a n

/-- 1 + 1/2 + … + 1/n. -/
def harmonicNumber (n : ℕ) : ℚ := partialSum (fun k => 1 / ((k + 1 : ℕ) : ℚ)) n

/-- The sequence that starts `a, b` and goes on by `x (n + 2) = p * x (n + 1) + q * x n`. -/
def linearRecurrence (p q a b : ℚ) : ℕ → ℚ
  | 0 => a
  | n + 1 => linearRecurrence p q b (p * b + q * a) n

def Nondecreasing (a : ℕ → ℚ) : Prop := ∀ n, a n ≤ a (n + 1)

def IsBounded (a : ℕ → ℚ) : Prop := ∃ b, ∀ n, -b ≤ a n ∧ a n ≤ b

/-- Convergence to a rational limit. A sequence with an irrational limit has none. -/
def ConvergesTo (a : ℕ → ℚ) (l : ℚ) : Prop := ∀ ε, 0 < ε → ∃ m, ∀ n, m ≤ n → l - ε < a n ∧ a n < l + ε

theorem partialSum_add (a b : ℕ → ℚ) (n : ℕ) :
    partialSum (fun k => a k + b k) n = partialSum a n + partialSum b n := by
  induction n <;> grind only [partialSum]

theorem partialSum_mul (c : ℚ) (a : ℕ → ℚ) (n : ℕ) : partialSum (fun k => c * a k) n = c * partialSum a n := by
  induction n <;> grind only [partialSum]

theorem partialSum_le {a b : ℕ → ℚ} {n : ℕ} (h : ∀ k, k < n → a k ≤ b k) : partialSum a n ≤ partialSum b n := by
  induction n <;> grind only [partialSum]

theorem telescope (a : ℕ → ℚ) (n : ℕ) : partialSum (difference a) n = a n - a 0 := by
  induction n <;> grind only [partialSum, difference]

theorem geometric (r : ℚ) (n : ℕ) : (r - 1) * partialSum (fun k => r ^ k) n = r ^ n - 1 := by
  induction n <;> grind only [partialSum]

theorem linearRecurrence_step (p q a b : ℚ) (n : ℕ) :
    linearRecurrence p q a b (n + 2) = p * linearRecurrence p q a b (n + 1) + q * linearRecurrence p q a b n := by
  induction n generalizing a b with
  | zero => rfl
  | succ n ih => exact ih b (p * b + q * a)

theorem Nondecreasing.le {a : ℕ → ℚ} (h : Nondecreasing a) {m n : ℕ} (le : m ≤ n) : a m ≤ a n := by
  induction le with
  | refl => exact Rat.le_refl
  | step _ ih => exact Rat.le_trans ih (h _)

end Sequences
