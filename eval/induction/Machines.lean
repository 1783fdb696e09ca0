inductive Formula where
  | num (n : Int)
  | var (i : Nat)
  | plus (a b : Formula)
  | times (a b : Formula)

def Formula.eval (env : Nat → Int) : Formula → Int
  | num n => n
  | var i => env i
  | plus a b => a.eval env + b.eval env
  | times a b => a.eval env * b.eval env

def smartPlus : Formula → Formula → Formula
  | .num 0, b => b
  | .num m, .num n => .num (m + n)
  | a, b => .plus a b

def fold : Formula → Formula
  | .plus a b => smartPlus (fold a) (fold b)
  | .times a b => .times (fold a) (fold b)
  | e => e

inductive Op where
  | push (n : Int)
  | load (i : Nat)
  | add
  | mul

def step (env : Nat → Int) : Op → List Int → List Int
  | .push n, stack => n :: stack
  | .load i, stack => env i :: stack
  | .add, b :: a :: stack => (a + b) :: stack
  | .mul, b :: a :: stack => (a * b) :: stack
  | _, stack => stack

def run (env : Nat → Int) : List Op → List Int → List Int
  | [], stack => stack
  | op :: ops, stack => run env ops (step env op stack)

def compile : Formula → List Op
  | .num n => [.push n]
  | .var i => [.load i]
  | .plus a b => compile a ++ compile b ++ [.add]
  | .times a b => compile a ++ compile b ++ [.mul]

def bits (n : Nat) : List Bool := if n = 0 then [] else (n % 2 == 1) :: bits (n / 2)

def value : List Bool → Nat
  | [] => 0
  | b :: rest => b.toNat + 2 * value rest

def increment : List Bool → List Bool
  | [] => [true]
  | false :: rest => true :: rest
  | true :: rest => false :: increment rest

def slow : Nat → Nat
  | 0 => 0
  | 1 => 1
  | n + 2 => slow n + slow (n + 1)

def quick : Nat → Nat → Nat → Nat
  | 0, a, _ => a
  | n + 1, a, b => quick n b (a + b)

def total (sum : Nat) : List Nat → Nat
  | [] => sum
  | x :: xs => total (sum + x) xs

theorem folds (env : Nat → Int) (e : Formula) : (fold e).eval env = e.eval env
theorem compiles (env : Nat → Int) (e : Formula) : run env (compile e) [] = [e.eval env]
theorem round_trip (n : Nat) : value (bits n) = n
theorem increments : ∀ bs, value (increment (increment bs)) = value bs + 2
theorem agrees (n : Nat) : quick n 0 1 = slow n
theorem totals (xs : List Nat) : total 0 xs.reverse = total 0 xs
