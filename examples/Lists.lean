/-! Definitions with no theorems. `agentic-research research examples/Lists.lean` finds and proves their laws. -/

variable {α : Type}

/-- One list after another. -/
def join : List α → List α → List α
  | [], ys => ys
  | x :: xs, ys => x :: join xs ys

/-- A list from its end to its start. -/
def mirror : List α → List α
  | [] => []
  | x :: xs => join (mirror xs) [x]
