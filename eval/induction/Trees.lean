inductive Tree (α : Type) where
  | leaf
  | node (left : Tree α) (value : α) (right : Tree α)

namespace Tree
variable {α β : Type}

def size : Tree α → Nat
  | leaf => 0
  | node l _ r => l.size + 1 + r.size

def depth : Tree α → Nat
  | leaf => 0
  | node l _ r => max l.depth r.depth + 1

def flip : Tree α → Tree α
  | leaf => leaf
  | node l x r => node r.flip x l.flip

def toList : Tree α → List α
  | leaf => []
  | node l x r => l.toList ++ x :: r.toList

def collect : Tree α → List α → List α
  | leaf, rest => rest
  | node l x r, rest => l.collect (x :: r.collect rest)

def map (f : α → β) : Tree α → Tree β
  | leaf => leaf
  | node l x r => node (l.map f) (f x) (r.map f)

def insert (x : Nat) : Tree Nat → Tree Nat
  | leaf => node leaf x leaf
  | node l y r => if x ≤ y then node (l.insert x) y r else node l y (r.insert x)

def has (x : Nat) : Tree Nat → Bool
  | leaf => false
  | node l y r => x == y || if x ≤ y then l.has x else r.has x

def build : List Nat → Tree Nat
  | [] => leaf
  | x :: xs => (build xs).insert x

end Tree

theorem flips {α : Type} (t : Tree α) : t.flip.toList = t.toList.reverse
theorem collects {α : Type} (t : Tree α) : t.collect [] = t.toList
theorem counts {α : Type} (t : Tree α) : (t.flip.collect []).length = t.size
theorem shallow {α : Type} (t : Tree α) : t.depth ≤ t.size
theorem bushy {α : Type} (t : Tree α) : t.size < 2 ^ t.depth
theorem maps {α β : Type} (f : α → β) (t : Tree α) : (t.map f).collect [] = t.toList.map f
theorem builds (xs : List Nat) : (Tree.build xs).size = xs.length
theorem finds (x : Nat) (xs : List Nat) : (Tree.build xs).has x = xs.contains x
theorem members (x : Nat) (xs : List Nat) : x ∈ (Tree.build xs).toList ↔ x ∈ xs
