import Lean

/-! Made-up declarations in Mathlib's style, for timing library search where Mathlib is absent. -/

open Lean

/-- Declare `count` axioms, each with the type and docstring of a real declaration and a name mixed from three. -/
def makeUp (seed count : Nat) : CoreM Unit := do
  let env ← getEnv
  let real := env.constants.fold (init := #[]) fun real name info =>
    if info.isTheorem && !name.isInternalDetail && name.isStr && name.getRoot != `Lean then real.push info else real
  IO.setRandSeed seed
  let pick : IO ConstantInfo := return real[← IO.rand 0 (real.size - 1)]!
  let place : DeclarationRange := default
  let mut made := 0
  while made < count do
    let (model, other, third) := (← pick, ← pick, ← pick)
    let space := third.name.getPrefix.appendAfter s!"{seed}"
    let name := space.str s!"{model.name.getString!}_{(other.name.getString!.splitOn "_").getLast!}"
    if (← getEnv).contains name then continue
    withOptions (·.setBool `debug.skipKernelTC true) <|
      addDecl (.axiomDecl { model.toConstantVal with name, isUnsafe := false })
    addDeclarationRanges name { range := place, selectionRange := place }
    (← findSimpleDocString? env model.name).forM (addDocStringCore name)
    made := made + 1
