(* Running the declarations of a script, and getting at the goal of one without running it. *)
structure Script = struct
local open HOLSourceAST in

(* Look for modules where Holmake would, from a project's folder. *)
fun enter folder =
  let val scratch = OS.FileSys.getDir ()
  in
    OS.FileSys.chDir folder;
    Wire.recover (fn () => app holpathdb.extend_db (holpathdb.search_for_extensions ReadHMF.find_includes
                             {skip = Binaryset.empty String.compare, starter_dirs = [folder]})) ignore;
    Wire.recover (fn () => ReadHMF.extend_path_with_includes {verbosity = 0, lpref = loadPath}) ignore;
    loadPath := folder :: !loadPath;
    OS.FileSys.chDir scratch;
    Wire.nothing
  end

(* Load those modules that are not structures already. *)
fun require modules =
  (app (fn name => if isSome (#lookupStruct PolyML.globalNameSpace name) then () else load name) modules; Wire.nothing)

(* How many saved states lie under a checkpoint. Checkpoints are siblings, so restoring one stays quick. *)
val depth = ref 0
fun checkpoint path = (PolyML.SaveState.saveChild (path, !depth); Wire.nothing)

(* Save a state to start from, and name the modules in it. *)
fun saveHeap path =
  (depth := length (PolyML.SaveState.showHierarchy ()) + 1;
   PolyML.SaveState.saveChild (path, !depth - 1);
   Wire.list Wire.text (Meta.loaded ()))

fun read trusted source =
  let val (decs, toSML) = Source.parseStrictly source
  in (decs, fn dec => (if trusted then () else Screen.declaration dec), toSML) end

fun declareTo depth trusted source =
  let val (decs, screen, toSML) = read trusted source
  in app (fn dec => (screen dec; Scope.run depth (toSML dec))) decs; Wire.nothing end
val declare = declareTo 0
fun echo (_ : string) = declareTo 100 true

(* Screen declarations, and compile them without running them. A function's name passes the screen while
   a theorem hides it, so only the types show that it would not be called once that theorem is gone. *)
fun screen source =
  let val (decs, screen, toSML) = read false source
  in app (fn dec => (screen dec; Scope.run 0 ("val _ = fn () => let " ^ toSML dec ^ " in () end;"))) decs; Wire.nothing end

(* Stands for a proof that is checked apart, or not at all. Whatever uses the theorem inherits the tag. *)
fun unchecked number : Abbrev.tactic =
  fn goal => ([], fn _ => Thm.mk_oracle_thm ("unchecked " ^ Int.toString number) goal)

(* Compiled code hands its values over through these. *)
val tacticSlot = ref Tactical.NO_TAC
val theoremSlot = ref boolTheory.TRUTH
fun giveTactic tactic = tacticSlot := tactic
fun giveTheorem theorem = theoremSlot := theorem

fun compile toSML exp : Abbrev.tactic =
  let val (start, stop) = expSpan exp
      val whole = Parens {left = start, exp = exp, right = SOME stop, stop = stop}
  in Scope.privately (fn () => Scope.run 0 (toSML (DecExp (App (mkIdent (start, "Agentic.Script.giveTactic"), whole))))); !tacticSlot end

fun theorem name = (Scope.run 0 ("val _ = Agentic.Script.giveTheorem " ^ name ^ ";"); !theoremSlot)

type block = {goal : Abbrev.goal, body : exp, source : string, compile : exp -> Abbrev.tactic}

exception Abandoned
val job : (Abbrev.goal -> unit) ref = ref ignore
val hook : Abbrev.tactic = fn goal => ((!job before job := ignore) goal; raise Abandoned)

(* Start a Theorem, Resume or Termination block as HOL does, attributes and all, but give its goal to
   `work` in place of its tactic. The block is then abandoned, so nothing is stored. *)
fun inside trusted source (work : block -> string) =
  case read trusted source of
      ([dec], screen, toSML) =>
        (case Source.tacticOf dec of
             SOME (body, withTactic) =>
               let
                 val answer = ref NONE
                 fun visit goal =
                   answer := SOME (Exn.capture work {goal = goal, body = body, source = source, compile = compile toSML})
               in
                 screen dec;
                 job := visit;
                 Wire.recover (fn () => Scope.run 0 (toSML (withTactic (mkIdent (expStart body, "Agentic.Script.hook")))))
                   (fn e => (job := ignore; if isSome (!answer) then () else raise e));
                 case !answer of SOME result => Exn.release result | NONE => raise Wire.Refused "There is no goal here."
               end
           | NONE => raise Wire.Refused "There is no proof here.")
    | _ => raise Wire.Refused "A proof's body is one tactic, with no QED and no declaration."

(* Compile an untrusted tactic. *)
fun tactic source =
  case Source.parseStrictly source of
      ([DecExp exp], toSML) => (Screen.expression [] exp; compile toSML exp)
    | _ => raise Wire.Refused "This is not one tactic."

end
end
