inductive N where
  | z
  | s (n : N)

def add : N → N → N
  | .z, b => b
  | .s a, b => .s (add a b)

def mul : N → N → N
  | .z, _ => .z
  | .s a, b => add b (mul a b)

def pow (a : N) : N → N
  | .z => .s .z
  | .s b => mul a (pow a b)

def le : N → N → Bool
  | .z, _ => true
  | .s _, .z => false
  | .s a, .s b => le a b

def twice : N → N
  | .z => .z
  | .s a => .s (.s (twice a))

theorem commutes (a b : N) : add a b = add b a
theorem doubles (a : N) : twice a = add a a
theorem distributes (a b c : N) : mul (add a b) c = add (mul a c) (mul b c)
theorem distributes' (a b c : N) : mul a (add b c) = add (mul a b) (mul a c)
theorem associates (a b c : N) : mul (mul a b) c = mul a (mul b c)
theorem product_commutes (a b : N) : mul a b = mul b a
theorem exponents (a b c : N) : pow a (add b c) = mul (pow a b) (pow a c)
theorem transitive (a b c : N) : le a b → le b c → le a c
theorem grows (a b : N) : le a (add b a)
theorem cancels (a b c : N) (h : add a c = add b c) : a = b
