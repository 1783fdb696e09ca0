/-! Finite simple graphs: degrees, edges, triangles, connectedness, cliques and colourings. -/

/-- A simple graph on the vertices 0, …, order - 1. Loops, repeats and pairs out of range are ignored,
so every value is a graph. Compare graphs by `Adj`, not by `=`. -/
structure FiniteGraph where
  order : ℕ
  pairs : List (ℕ × ℕ)

namespace FiniteGraph

def Adj (G : FiniteGraph) (u v : ℕ) : Prop :=
  u < G.order ∧ v < G.order ∧ u ≠ v ∧ ((u, v) ∈ G.pairs ∨ (v, u) ∈ G.pairs)

instance (G : FiniteGraph) : DecidableRel G.Adj := fun _ _ => by unfold Adj; infer_instance

/-- How many neighbours of `v` are below `n`. -/
def degreeBelow (G : FiniteGraph) (n v : ℕ) : ℕ := ∑ u ∈ Finset.range n, if G.Adj u v then 1 else 0

def degree (G : FiniteGraph) (v : ℕ) : ℕ := G.degreeBelow G.order v

def edgeCount (G : FiniteGraph) : ℕ := ∑ v ∈ Finset.range G.order, G.degreeBelow v v

abbrev TriangleFree (G : FiniteGraph) : Prop :=
  ∀ u, u < G.order → ∀ v, v < u → ∀ w, w < v → ¬ (G.Adj u v ∧ G.Adj v w ∧ G.Adj u w)

/-- The vertices that a walk of at most `k` edges from `u` can reach. -/
def ball (G : FiniteGraph) (u : ℕ) : (k : ℕ) → List ℕ
  | 0 => [u]
  | k + 1 => let near := G.ball u k; (List.range G.order).filter fun v => ∃ w ∈ near, w = v ∨ G.Adj w v

abbrev Connected (G : FiniteGraph) : Prop := 0 < G.order ∧ ∀ v, v < G.order → v ∈ G.ball 0 G.order

abbrev IsTree (G : FiniteGraph) : Prop := G.Connected ∧ G.edgeCount + 1 = G.order

abbrev IsClique (G : FiniteGraph) (vs : List ℕ) : Prop := (∀ v ∈ vs, v < G.order) ∧ vs.Pairwise G.Adj

/-- A proper colouring with the colours 0, …, k - 1. -/
abbrev IsColouring (G : FiniteGraph) (k : ℕ) (colour : ℕ → ℕ) : Prop :=
  ∀ u, u < G.order → colour u < k ∧ ∀ v, v < G.order → G.Adj u v → colour u ≠ colour v

/-- The graph in which `u < v` are joined if `joined u v`. -/
def ofRelation (n : ℕ) (joined : ℕ → ℕ → Bool) : FiniteGraph :=
  ⟨n, (List.range n).flatMap fun v => ((List.range v).filter (joined · v)).map (·, v)⟩

def complete (n : ℕ) : FiniteGraph := ofRelation n fun _ _ => true
def path (n : ℕ) : FiniteGraph := ofRelation n fun u v => u + 1 = v
def cycle (n : ℕ) : FiniteGraph := ofRelation n fun u v => u + 1 = v ∨ (u = 0 ∧ v + 1 = n)
def complement (G : FiniteGraph) : FiniteGraph := ofRelation G.order fun u v => ¬ G.Adj u v

theorem adj_comm (G : FiniteGraph) (u v : ℕ) : G.Adj u v ↔ G.Adj v u :=
  have swap {u v : ℕ} (h : G.Adj u v) : G.Adj v u := ⟨h.2.1, h.1, h.2.2.1.symm, h.2.2.2.symm⟩
  ⟨swap, swap⟩

theorem not_adj_self (G : FiniteGraph) (v : ℕ) : ¬ G.Adj v v := fun h => h.2.2.1 rfl

/-- The handshake lemma. -/
theorem sum_degree (G : FiniteGraph) : ∑ v ∈ Finset.range G.order, G.degree v = 2 * G.edgeCount := by
  have grow (n m : ℕ) : ∑ v ∈ Finset.range m, G.degreeBelow (n + 1) v
      = (∑ v ∈ Finset.range m, G.degreeBelow n v) + G.degreeBelow m n := by
    induction m with
    | zero => rfl
    | succ m ih =>
      rw [Finset.sum_range_succ, ih]
      simp only [degreeBelow, Finset.sum_range_succ, G.adj_comm n m]
      omega
  have upTo (n : ℕ) : ∑ v ∈ Finset.range n, G.degreeBelow n v = 2 * ∑ v ∈ Finset.range n, G.degreeBelow v v := by
    induction n with
    | zero => rfl
    | succ n ih =>
      have : G.degreeBelow (n + 1) n = G.degreeBelow n n := by
        rw [degreeBelow, Finset.sum_range_succ, if_neg (G.not_adj_self n)]; rfl
      rw [Finset.sum_range_succ, Finset.sum_range_succ, grow]
      omega
  exact upTo G.order

end FiniteGraph
