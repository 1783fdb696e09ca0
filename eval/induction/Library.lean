universe u

def dedup {α : Type u} [DecidableEq α] : List α → List α
  | [] => []
  | x :: xs => if x ∈ xs then dedup xs else x :: dedup xs

def stutter {α : Type u} : List α → List α
  | [] => []
  | x :: xs => x :: x :: stutter xs

def evens {α : Type u} : List α → List α
  | x :: _ :: rest => x :: evens rest
  | xs => xs

def subsets {α : Type u} : List α → List (List α)
  | [] => [[]]
  | x :: xs => subsets xs ++ (subsets xs).map (x :: ·)

theorem folded (xs : List Nat) : xs.foldl (· + ·) 0 = xs.sum
theorem conses {α : Type} (xs : List α) : xs.foldl (fun acc x => x :: acc) [] = xs.reverse
theorem scaled (k : Nat) (xs : List Nat) : (xs.map (k * ·)).sum = k * xs.reverse.sum
theorem parted {α : Type} (p : α → Bool) (xs : List α) : (xs.filter p).length + (xs.filter (!p ·)).length = xs.length
theorem bounded (xs : List Nat) : ∀ x ∈ xs, x ≤ xs.foldr max 0
theorem zipped {α : Type} (xs : List α) : (xs.zip xs).map Prod.fst = xs
theorem distinct {α : Type u} [DecidableEq α] (xs : List α) : (dedup xs).Nodup
theorem once {α : Type u} [DecidableEq α] (xs : List α) : dedup (dedup xs) = dedup xs
theorem stutters {α : Type u} (xs : List α) : (stutter xs).reverse = stutter xs.reverse
theorem halves {α : Type u} (xs ys : List α) : evens (stutter xs ++ stutter ys) = xs ++ ys
theorem many {α : Type u} (xs : List α) : (subsets xs).length = 2 ^ xs.length
