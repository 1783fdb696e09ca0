/-! Divisors, Euler's totient, counts of primes, squares, digits and valuations. -/

namespace NumberTheory

/-- The positive divisors of `n` in increasing order; none for 0. -/
def divisors (n : ℕ) : List ℕ := (List.range (n + 1)).filter fun d => 0 < d ∧ d ∣ n

/-- The sum of the `k`th powers of the divisors: `sigma 0` counts them and `sigma 1` adds them. -/
def sigma (k n : ℕ) : ℕ := ((divisors n).map fun d => d ^ k).sum

abbrev IsPerfect (n : ℕ) : Prop := 0 < n ∧ sigma 1 n = 2 * n

/-- How many of 0, …, n - 1 are coprime to `n`. -/
def totient (n : ℕ) : ℕ := (List.range n).countP fun k => Nat.gcd n k = 1

/-- How many primes are at most `n`. -/
def primeCount (n : ℕ) : ℕ := (List.range (n + 1)).countP fun p => Nat.Prime p

abbrev IsPerfectSquare (n : ℕ) : Prop := ∃ r, r < n + 1 ∧ r * r = n

/-- The digits of `n` in a base of at least 2, last digit first; none for 0. -/
def digits (base n : ℕ) : List ℕ :=
  if h : 1 < base ∧ 0 < n then n % base :: digits base (n / base) else []
decreasing_by exact Nat.div_lt_self h.2 h.1

/-- How often `p` divides `n`, for `1 < p` and `0 < n`; otherwise 0. -/
def valuation (p n : ℕ) : ℕ :=
  if h : 1 < p ∧ 0 < n ∧ n % p = 0 then valuation p (n / p) + 1 else 0
decreasing_by exact Nat.div_lt_self h.2.1 h.1

theorem mem_divisors {d n : ℕ} (h : 0 < n) : d ∈ divisors n ↔ d ∣ n := by
  simp only [divisors, List.mem_filter, List.mem_range, decide_eq_true_eq]
  exact ⟨fun x => x.2.2, fun x => ⟨Nat.lt_succ_of_le (Nat.le_of_dvd h x), Nat.pos_of_dvd_of_pos x h, x⟩⟩

theorem isPerfectSquare_iff {n : ℕ} : IsPerfectSquare n ↔ ∃ r, r * r = n :=
  ⟨fun ⟨r, _, h⟩ => ⟨r, h⟩, fun ⟨r, h⟩ => ⟨r, Nat.lt_succ_of_le (h ▸ Nat.le_mul_self r), h⟩⟩

theorem pow_valuation_dvd (p n : ℕ) : p ^ valuation p n ∣ n := by
  fun_induction valuation p n with
  | case1 n h ih => exact Nat.pow_succ' ▸ Nat.mul_dvd_of_dvd_div (Nat.dvd_of_mod_eq_zero h.2.2) ih
  | case2 n => exact Nat.one_dvd n

theorem prime_dvd_mul {p a b : ℕ} (hp : Nat.Prime p) (h : p ∣ a * b) : p ∣ a ∨ p ∣ b := by
  obtain one | self := (Nat.prime_def.1 hp).2 _ (Nat.gcd_dvd_left p a)
  · exact .inr (Nat.Coprime.dvd_of_dvd_mul_left one h)
  · exact .inl (self ▸ Nat.gcd_dvd_right p a)

theorem exists_prime_dvd (n : ℕ) (h : 2 ≤ n) : ∃ p, Nat.Prime p ∧ p ∣ n := by
  induction n using Nat.strongRecOn with
  | ind n ih =>
    by_cases proper : ∃ m, m ∣ n ∧ 2 ≤ m ∧ m < n
    · obtain ⟨m, dvd, low, high⟩ := proper
      obtain ⟨p, prime, inner⟩ := ih m high low
      exact ⟨p, prime, Nat.dvd_trans inner dvd⟩
    · refine ⟨n, Nat.prime_def.2 ⟨h, fun m dvd => ?_⟩, Nat.dvd_refl n⟩
      have := Nat.le_of_dvd (by omega) dvd
      have := Nat.pos_of_dvd_of_pos dvd (by omega)
      have : ¬ (2 ≤ m ∧ m < n) := fun between => proper ⟨m, dvd, between⟩
      omega

end NumberTheory
