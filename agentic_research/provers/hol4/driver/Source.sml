(* A script as HOL's own parser reads it. Spans are half-open and count bytes. *)
structure Source = struct
local open HOLSourceAST in

fun slice source (start, stop) = String.substring (source, start, Int.min (stop, size source) - start)

(* The declarations, the syntax errors that the parser repaired, and a translator to plain SML. *)
fun parse source =
  let
    val unread = ref source
    val errors = ref []
    fun complain at why = errors := (at, why) :: !errors
    val {parseDec, body, events, ...} =
      HOLSourceParser.parseSML "" (fn _ => !unread before unread := "") (fn _ => complain) HOLSourceParser.initialScope
    fun rest found = case parseDec () of NONE => rev found | SOME dec => rest (dec :: found)
    val decs = List.filter (fn DecSemi _ => false | HOLTheoryEnd _ => false | _ => true) (rest [])
    fun toSML dec =
      let
        val fileline = mkFileline body events
        val parts = ref []
        val printer = HOLSourcePrinter.mkPrinter (#line o fileline)
          {str = fn s => parts := s :: !parts, startSpan = ignore, stopSpan = ignore}
        fun refuse _ why = raise Wire.Refused ("Syntax error: " ^ why)
        val plain = HOLSourceExpand.expandDec {parseError = refuse, quietOpen = false, fileline = fileline} dec
      in HOLSourcePrinter.printDecs refuse [plain] printer; String.concat (rev (!parts)) ^ ";" end
  in {decs = decs, errors = rev (!errors), toSML = toSML} end

(* HOL would run a repaired text; we never do. *)
fun parseStrictly source =
  case parse source of
      {errors = (_, why) :: _, ...} => raise Wire.Refused ("Syntax error: " ^ why)
    | {decs, toSML, ...} => (decs, toSML)

(* The tactic of a block that has one, and the block with another in its place. *)
fun tacticOf (HOLTheoremDecl {triv, theorem_, id, attrs, colon, quote, proof_, tac, qed_, stop}) =
      SOME (tac, fn tac => HOLTheoremDecl {triv = triv, theorem_ = theorem_, id = id, attrs = attrs, colon = colon,
                                           quote = quote, proof_ = proof_, tac = tac, qed_ = qed_, stop = stop})
  | tacticOf (HOLResume {resume_, id, attrs, colon, tac, qed_, stop}) =
      SOME (tac, fn tac => HOLResume {resume_ = resume_, id = id, attrs = attrs, colon = colon, tac = tac,
                                      qed_ = qed_, stop = stop})
  | tacticOf (HOLDefinition {definition_, id, attrs, colon, quote, termination = SOME {termination_, tac}, end_, stop}) =
      SOME (tac, fn tac => HOLDefinition {definition_ = definition_, id = id, attrs = attrs, colon = colon, quote = quote,
                                          termination = SOME {termination_ = termination_, tac = tac},
                                          end_ = end_, stop = stop})
  | tacticOf _ = NONE

fun kindAndName dec =
  case dec of
      HOLTheory {id, ...} => ("header", #2 id)
    | HOLTheoremDecl {id, ...} => ("theorem", #2 id)
    | HOLSimpleThm {id, ...} => ("derived", #2 id)
    | HOLResume {id, attrs = SOME {attrs = {args = {key, ...} :: _, ...}, ...}, ...} =>
        ("resume", #2 id ^ "[" ^ #2 key ^ "]")
    | HOLResume {id, ...} => ("resume", #2 id)
    | HOLFinalise {id, ...} => ("finalise", #2 id)
    | HOLDefinition {id, ...} => ("definition", #2 id)
    | HOLInductiveDecl {id, ...} => ("inductive", #2 id)
    | HOLDatatype _ => ("datatype", "")
    | DecVal {elems = {args = [{pat = Ident {id, ...}, ...}], ...}, ...} => ("val", #2 id)
    | _ => ("code", "")

fun entry (kind, name) at more =
  Wire.record ([("kind", Wire.text kind), ("name", Wire.text name), ("span", Wire.span at)] @ more)

(* `local ... in ... end` is taken apart, so that the theorems inside it can be visited. *)
fun entries (DecLocal {local_, dec1, in_ = SOME middle, dec2, end_ = SOME last, ...}) =
      entry ("local", "") (local_, local_ + 5) [] :: List.concat (map entries dec1) @
      entry ("in", "") (middle, middle + 2) [] :: List.concat (map entries dec2) @ [entry ("end", "") (last, last + 3) []]
  | entries (DecSemi _) = []
  | entries dec =
      [entry (kindAndName dec) (decSpan dec)
         ((case tacticOf dec of SOME (tac, _) => [("tactic", Wire.span (expSpan tac))] | NONE => []) @
          (case dec of
               HOLTheoremDecl {colon, proof_ = SOME {proof_, ...}, ...} => [("term", Wire.span (colon + 1, proof_))]
             | _ => []))]

(* The modules that Holmake would load for a script. *)
fun modules source =
  let val {read, ...} = HOLSource.stringToReader {quietOpen = false, print = ignore} source
  in map #1 (Binarymap.listItems (Holdep_tokens.reader_deps ("", read))) end

fun split source =
  let val {decs, errors, ...} = parse source
  in Wire.record
       [("entries", Wire.list Lib.I (List.concat (map entries decs))),
        ("modules", Wire.list Wire.text (Wire.recover (fn () => modules source) (fn _ => []))),
        ("errors", Wire.list (fn ((at, _), why) => Wire.list Lib.I [Wire.number at, Wire.text why]) errors)]
  end

end
end
