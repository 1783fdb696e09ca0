import Repl.Document
import Repl.Terms

/-! Requests that try proofs, and that hand declarations over to the judge. -/

namespace Repl
open Lean Elab

/-- Where a declaration and its parts are. -/
structure Entry where
  name : String
  kind : String
  /-- The whole command, with any `open … in` before the declaration. -/
  start : Position
  stop : Position
  declaration : Position
  /-- The binders start here, then come the colon and the type, up to the value. -/
  binders : Option Position
  colon : Option Position
  value : Option Position
  /-- Whether it has a `sorry` of its own, written out or left by a tactic. -/
  unfinished : Bool
  deriving ToJson

/-- Whether `stx` is a placeholder for a proof. -/
def isSorry (stx : Syntax) : Bool :=
  [``Parser.Term.sorry, ``Parser.Tactic.tacticSorry, ``Parser.Tactic.tacticAdmit].contains stx.getKind

/-- The command after every `open … in`. -/
private partial def innermost (stx : Syntax) : Syntax :=
  if stx.isOfKind ``Parser.Command.in then innermost stx[2] else stx

/-- Describe a command, if it is a declaration. One with no name gets the number `unnamed`. -/
private def entryOf (map : FileMap) (step : Step) (unnamed : Nat) : Option Entry := do
  let command := innermost step.stx
  guard (command[0].isOfKind ``Parser.Command.declModifiers || command.isOfKind ``Parser.Command.mutual)
  let place (stx : Syntax) := stx.getPos?.map map.toPosition
  let part (kinds : List Name) := command.find? (kinds.contains ·.getKind)
  let signature := part [``Parser.Command.declSig, ``Parser.Command.optDeclSig]
  let start ← place step.stx
  let name := match part [``Parser.Command.declId] with
    | some id =>
      let written := id[0].getId
      if written.getRoot == `_root_ then written.replacePrefix `_root_ .anonymous
      else step.state.scopes.head!.currNamespace ++ written
    | none => step.state.scopes.head!.currNamespace.str s!"{keyword command}_{unnamed}"
  let env := step.state.env
  let admitted := [name, mkPrivateName env name].any fun full =>
    (env.find? full).bind (·.value? (allowOpaque := true)) |>.any (·.hasSorry)
  return {
    name := name.toString, kind := keyword command, start, stop := map.toPosition (← step.stx.getTailPos?)
    declaration := ← place command, binders := signature.bind place, colon := signature.bind (place ·[1])
    value := (part [``Parser.Command.declValSimple, ``Parser.Command.declValEqns,
      ``Parser.Command.whereStructInst]).bind place
    unfinished := (command.find? isSorry).isSome || (admitted && step.notes.all (·.severity != .error)) }

/-- List the declarations, the bytes of each command and the messages of a text. -/
def outline : Handler := fun shop job => do
  let document ← shop.read job ((← job.get (Option Bool) "inspected").getD false)
  let mut entries : Array Entry := #[]
  let mut counts : Std.HashMap String Nat := {}
  for step in document.steps do
    let kind := keyword (innermost step.stx)
    counts := counts.insert kind (counts.getD kind 0 + 1)
    if let some entry := entryOf document.input.fileMap step (counts.getD kind 0) then entries := entries.push entry
  let commands := document.steps.filterMap (·.stx.getRange?) |>.map fun range => (range.start.byteIdx, range.stop.byteIdx)
  return .mkObj [("entries", toJson entries), ("commands", toJson commands), ("notes", toJson document.notes),
    ("refusals", toJson document.refusals)]

/-- Try each of `endings` after the text, for `ms` each, and emit its messages. -/
def attempt : Handler := fun shop job => do
  let document ← shop.read job
  let text ← job.get String "text"
  let (ms, all) := (← job.get Nat "ms", ← job.get Bool "all")
  for ((ending, trusted), index) in (← job.get (Array (String × Trusted)) "endings").zipIdx do
    let tried ← job.within ms (shop.elaborate (text ++ ending) trusted)
    let complete := tried.sound && (tried.notes document.steps.size).all (·.tag != "sorry")
    let notes := if document.sound then tried.notes document.steps.size else tried.notes
    job.emit <| .mkObj [("outcome", if complete then "complete" else if tried.stopped then "timed_out" else "failed"),
      ("notes", toJson notes), ("index", index)]
    if complete then
      shop.remember tried
      unless all do break
  return .null

/-- Those of the request's `tokens` that a project's modules have, as a name or as notation. -/
def declared : Handler := fun shop job => do
  let env := shop.base.env
  return toJson <| (← job.get (Array String) "tokens").filter fun token =>
    let home := env.getModuleIdxFor? token.toName |>.map (env.header.modules[·.toNat]!.module.getRoot)
    home.any (![`Init, `Std, `Lean].contains ·) || ((Parser.getTokenTable env).find? token).isSome

/-- The modules that importing `roots` brings in. -/
private partial def importedBy (env : Environment) (roots : Array Name) : NameSet :=
  let imports := Std.HashMap.ofList (env.header.moduleNames.zip (env.header.moduleData.map (·.imports))).toList
  let rec visit (found : NameSet) (module : Name) : NameSet :=
    if found.contains module then found
    else (imports.getD module #[]).foldl (visit · ·.module) (found.insert module)
  roots.foldl visit {}

/--
Encode the `theorems` of a text with all that they need. Only what the `modules` import is left out,
so whatever a solution imports beyond its challenge goes through the kernel again.
-/
def encode : Handler := fun shop job => do
  let document ← shop.read job
  let env := document.last.state.env
  let modules := (← job.get (Array Name) "modules").push `Init
  let trusted := if shop.imports.all (modules.contains ·.module) then none else some (importedBy env modules)
  let given (name : Name) := (env.getModuleIdxFor? name).any fun index =>
    trusted.all (·.contains env.header.modules[index.toNat]!.module)
  let roots := (← job.get (Array Name) "theorems").filterMap fun name =>
    [name, mkPrivateName env name].find? (env.contains ·)
  let types := roots.filterMap (env.find? · |>.map (·.type))
  return .mkObj [("notes", toJson document.notes), ("found", roots.size),
    ("terms", ← Terms.encode env.toKernelEnv given roots (← job.get Bool "proofs")),
    ("placeholder", types.any (·.hasSorry)), ("variables", !document.last.state.scopes.head!.varDecls.isEmpty)]

end Repl
