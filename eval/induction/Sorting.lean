def place (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: ys => if x ≤ y then x :: y :: ys else y :: place x ys

def order : List Nat → List Nat
  | [] => []
  | x :: xs => place x (order xs)

def ascending : List Nat → Bool
  | x :: y :: rest => x ≤ y && ascending (y :: rest)
  | _ => true

inductive Ascending : List Nat → Prop
  | nil : Ascending []
  | one (x) : Ascending [x]
  | more {x y rest} : x ≤ y → Ascending (y :: rest) → Ascending (x :: y :: rest)

def merge : List Nat → List Nat → List Nat
  | [], ys => ys
  | xs, [] => xs
  | x :: xs, y :: ys => if x ≤ y then x :: merge xs (y :: ys) else y :: merge (x :: xs) ys
termination_by xs ys => xs.length + ys.length

def mergeAll : List (List Nat) → List Nat
  | [] => []
  | xs :: rest => merge xs (mergeAll rest)

theorem orders (xs : List Nat) : ascending (order xs)
theorem keeps (x : Nat) (xs : List Nat) : x ∈ order xs ↔ x ∈ xs
theorem sums (xs : List Nat) : (order xs).sum = xs.sum
theorem settled (xs : List Nat) : ascending xs → order xs = xs
theorem backwards (xs : List Nat) : order xs.reverse = order xs
theorem reflects (xs : List Nat) (h : Ascending xs) : ascending xs = true
theorem places (x : Nat) (xs : List Nat) (h : Ascending xs) : Ascending (place x xs)
theorem merges (xs ys : List Nat) : ascending xs → ascending ys → ascending (merge xs ys)
theorem merged_length (xss : List (List Nat)) : (mergeAll xss).length = xss.flatten.length
theorem merged_count (x : Nat) (xs ys : List Nat) : (merge xs ys).count x = (ys ++ xs).count x
