-- provides: ℕ
notation "ℕ" => Nat

-- provides: ℤ
notation "ℤ" => Int

-- provides: ℚ
notation "ℚ" => Rat

-- provides: Lean.Grind.Field
/-- Whole numbers lie in every field. -/
instance (priority := low) {R : Type} [Lean.Grind.Field R] : NatCast R := Lean.Grind.Semiring.natCast
instance (priority := low) {R : Type} [Lean.Grind.Field R] : IntCast R := Lean.Grind.Ring.intCast

-- provides: abs
/-- The absolute value. -/
@[grind] def abs {α : Type} [LE α] [DecidableLE α] [Neg α] [OfNat α 0] (a : α) : α :=
  if 0 ≤ a then a else -a

-- provides: Even Nat.even_iff Int.even_iff
/-- Twice some number. -/
def Even {α : Type} [Add α] (a : α) : Prop := ∃ r, a = r + r
@[grind =] theorem Nat.even_iff {n : Nat} : Even n ↔ n % 2 = 0 :=
  ⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨n / 2, by omega⟩⟩
@[grind =] theorem Int.even_iff {n : Int} : Even n ↔ n % 2 = 0 :=
  ⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨n / 2, by omega⟩⟩
instance (n : Nat) : Decidable (Even n) := decidable_of_iff _ Nat.even_iff.symm
instance (n : Int) : Decidable (Even n) := decidable_of_iff _ Int.even_iff.symm

-- provides: Odd Nat.odd_iff Int.odd_iff
/-- One more than twice some number. -/
def Odd {α : Type} [Add α] [Mul α] [OfNat α 1] [OfNat α 2] (a : α) : Prop := ∃ k, a = 2 * k + 1
@[grind =] theorem Nat.odd_iff {n : Nat} : Odd n ↔ n % 2 = 1 :=
  ⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨n / 2, by omega⟩⟩
@[grind =] theorem Int.odd_iff {n : Int} : Odd n ↔ n % 2 = 1 :=
  ⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨n / 2, by omega⟩⟩
instance (n : Nat) : Decidable (Odd n) := decidable_of_iff _ Nat.odd_iff.symm
instance (n : Int) : Decidable (Odd n) := decidable_of_iff _ Int.odd_iff.symm

-- provides: [MOD Nat.ModEq
/-- Congruence of natural numbers. -/
abbrev Nat.ModEq (n a b : Nat) : Prop := a % n = b % n
notation:50 a " ≡ " b " [MOD " n "]" => Nat.ModEq n a b

-- provides: [ZMOD Int.ModEq
/-- Congruence of integers. -/
abbrev Int.ModEq (n a b : Int) : Prop := a % n = b % n
notation:50 a " ≡ " b " [ZMOD " n "]" => Int.ModEq n a b
