/-! Distributions on the points 0, …, n - 1 with rational weights, their couplings, the Wasserstein
distance and its balls, and weak duality for distributionally robust optimization. -/

namespace Transport

/-- f 0 + … + f (n - 1). -/
def total : ℕ → (ℕ → ℚ) → ℚ
  | 0, _ => 0
  | n + 1, f => total n f + f n

abbrev IsDistribution (n : ℕ) (p : ℕ → ℚ) : Prop := (∀ i, i < n → 0 ≤ p i) ∧ total n p = 1

def expectation (n : ℕ) (p f : ℕ → ℚ) : ℚ := total n fun i => p i * f i

/-- `plan i j` is the mass that moves from `i` under `p` to `j` under `q`. -/
abbrev IsCoupling (n : ℕ) (p q : ℕ → ℚ) (plan : ℕ → ℕ → ℚ) : Prop :=
  (∀ i, i < n → ∀ j, j < n → 0 ≤ plan i j) ∧ (∀ i, i < n → total n (plan i) = p i)
    ∧ ∀ j, j < n → total n (fun i => plan i j) = q j

def cost (n : ℕ) (d plan : ℕ → ℕ → ℚ) : ℚ := total n fun i => total n fun j => plan i j * d i j

/-- `w` is the least cost of a coupling: the 1-Wasserstein distance if `d` is a metric, and the
`k`th power of the `k`-Wasserstein distance if `d` is a metric's `k`th power. -/
def IsWasserstein (n : ℕ) (d : ℕ → ℕ → ℚ) (p q : ℕ → ℚ) (w : ℚ) : Prop :=
  (∃ plan, IsCoupling n p q plan ∧ cost n d plan = w) ∧ ∀ plan, IsCoupling n p q plan → w ≤ cost n d plan

/-- `q` is in the ambiguity set: the Wasserstein ball of radius `ε` around `p`. -/
def InBall (n : ℕ) (d : ℕ → ℕ → ℚ) (p : ℕ → ℚ) (ε : ℚ) (q : ℕ → ℚ) : Prop :=
  ∃ plan, IsCoupling n p q plan ∧ cost n d plan ≤ ε

theorem total_le {n : ℕ} {f g : ℕ → ℚ} (h : ∀ i, i < n → f i ≤ g i) : total n f ≤ total n g := by
  induction n <;> grind only [total]

theorem total_congr {n : ℕ} {f g : ℕ → ℚ} (h : ∀ i, i < n → f i = g i) : total n f = total n g :=
  Rat.le_antisymm (total_le fun i hi => h i hi ▸ Rat.le_refl) (total_le fun i hi => h i hi ▸ Rat.le_refl)

theorem total_add (n : ℕ) (f g : ℕ → ℚ) : total n (fun i => f i + g i) = total n f + total n g := by
  induction n <;> grind only [total]

theorem total_mul (n : ℕ) (f : ℕ → ℚ) (c : ℚ) : total n (fun i => f i * c) = total n f * c := by
  induction n <;> grind only [total]

theorem total_comm (m n : ℕ) (f : ℕ → ℕ → ℚ) :
    total m (fun i => total n (f i)) = total n fun j => total m fun i => f i j := by
  induction m with
  | zero => simpa only [total, Rat.mul_zero] using (total_mul n (fun _ => 0) 0).symm
  | succ m ih => simp only [total, total_add, ih]

theorem isCoupling_product {n : ℕ} {p q : ℕ → ℚ} (hp : IsDistribution n p) (hq : IsDistribution n q) :
    IsCoupling n p q fun i j => p i * q j := by
  refine ⟨fun i hi j hj => Rat.mul_nonneg (hp.1 i hi) (hq.1 j hj), fun i _ => ?_, fun j _ => ?_⟩
  · simp only [Rat.mul_comm (p i), total_mul, hq.2, Rat.one_mul]
  · rw [total_mul, hp.2, Rat.one_mul]

theorem IsCoupling.swap {n : ℕ} {p q : ℕ → ℚ} {plan : ℕ → ℕ → ℚ} (h : IsCoupling n p q plan) :
    IsCoupling n q p fun i j => plan j i :=
  ⟨fun i hi j hj => h.1 j hj i hi, h.2.2, h.2.1⟩

theorem IsWasserstein.inBall_iff {n : ℕ} {d : ℕ → ℕ → ℚ} {p q : ℕ → ℚ} {w ε : ℚ}
    (h : IsWasserstein n d p q w) : InBall n d p ε q ↔ w ≤ ε :=
  have ⟨⟨best, coupling, equal⟩, least⟩ := h
  ⟨fun ⟨plan, c, le⟩ => Rat.le_trans (least plan c) le, fun le => ⟨best, coupling, equal ▸ le⟩⟩

/-- Weak duality: a bound on the worst expected loss in a ball. With `s = loss`, this is the bound
for a `price`-Lipschitz loss. -/
theorem InBall.expectation_le {n : ℕ} {d : ℕ → ℕ → ℚ} {p q loss s : ℕ → ℚ} {ε price : ℚ}
    (ball : InBall n d p ε q) (nonneg : 0 ≤ price)
    (dual : ∀ i, i < n → ∀ j, j < n → loss j ≤ s i + d i j * price) :
    expectation n q loss ≤ expectation n p s + ε * price := by
  obtain ⟨plan, ⟨mass, rows, columns⟩, cheap⟩ := ball
  have moved := total_le fun i hi => total_le fun j hj =>
    Rat.mul_le_mul_of_nonneg_left (dual i hi j hj) (mass i hi j hj)
  rw [total_comm] at moved
  simp only [Rat.mul_add, ← Rat.mul_assoc, total_add, total_mul] at moved
  rw [total_congr fun j hj => congrArg (· * loss j) (columns j hj),
    total_congr fun i hi => congrArg (· * s i) (rows i hi)] at moved
  exact Rat.le_trans moved (Rat.add_le_add_left.2 (Rat.mul_le_mul_of_nonneg_right cheap nonneg))

end Transport
