(* What untrusted text may be. SML can forge a theorem or a reply, so such text gets no general SML:
   only listed functions, applied to theorems, quotations and literals. *)
structure Screen = struct
local open HOLSourceAST in

(* The names in allowed.txt. *)
val allowed : string list ref = ref []

fun refuse what = raise Wire.Refused (what ^ " is not allowed in untrusted text.")

(* Values that take no argument of the text's choosing. *)
fun inert name typeText =
  not (CharVector.exists Char.isSpace typeText) andalso
  Lib.mem (List.last (String.fields (fn c => c = #".") typeText)) ["thm", "term", "hol_type", "tactic", "simpset", "ssfrag"] andalso
  (case String.fields (fn c => c = #".") name of
       [_] => true
     | [module, _] => String.isSuffix "Theory" module orelse Lib.mem (module ^ ".") (!allowed)
     | _ => false)

fun listed name =
  case String.fields (fn c => c = #".") name of
      [plain] => Lib.mem plain (!allowed)
    | [module, plain] => Lib.mem (module ^ ".") (!allowed) andalso Lib.mem plain (!allowed)
    | _ => false

fun identifier bound name =
  if Lib.mem name bound orelse listed name then ()
  else case Scope.typeOf name of
           NONE => raise Wire.Refused ("Unknown identifier `" ^ name ^ "`. Outside the theories of the header, write fooTheory.name.")
         | SOME found => if inert name found then () else refuse ("`" ^ name ^ "`")

(* A name that is bound goes into SML as it stands, and HOL lets any character be the second of a label. *)
fun binding ((_, name) : ident) =
  if CharVector.all (fn c => Char.isAlphaNum c orelse Char.contains "_'" c) name then name
  else refuse ("The name `" ^ name ^ "`")

fun variables (Ident {id, ...}) = [binding id]
  | variables (Wild _) = []
  | variables (Parens {exp, ...}) = variables exp
  | variables (Tuple {elems, ...}) = List.concat (map variables (#args elems))
  | variables _ = refuse "This pattern"

fun expression bound exp =
  case exp of
      Ident {id, ...} => identifier bound (#2 id)
    | App (f, x) => app (expression bound) [f, x]
    | Infix {left, id, right} => (identifier bound (#2 id); app (expression bound) [left, right])
    | Parens {exp, ...} => expression bound exp
    | List {elems, ...} => app (expression bound) (#args elems)
    | Tuple {elems, ...} => app (expression bound) (#args elems)
    | Fn {elems = [{pat, exp, ...}], ...} => expression (variables pat @ bound) exp
    | HOLQuote {quote, ...} => quotation bound quote
    | HOLFullQuote {quote, ...} => quotation bound quote
    | IntegerConstant _ => ()
    | StringConstant _ => ()
    | Unit _ => ()
    | _ => refuse "SML other than applications, lists and `fn`"
and quotation bound parts =
  app (fn QuoteLiteral _ => ()
        | QuoteAntiq {exp, ...} => expression bound exp
        | DefinitionLabel {label = SOME (HOLLabel {id, ...}), attrs, ...} => (binding id; attributes #2 attrs)
        | DefinitionLabel {attrs, ...} => attributes #2 attrs) parts
and attributes name (attrs : ident attrs) = Option.app (app (attribute o name) o #args o #attrs) attrs
and attribute name =
  if Lib.mem name ["simp", "local", "compute", "nocompute", "cong", "mono", "unlisted", "rule_induction"] then ()
  else refuse ("[" ^ name ^ "]")

fun keys (attrs : kvals attrs) =
  Option.app (app (fn {key, bind = NONE} => attribute (#2 key) | _ => refuse "An attribute with a value") o #args o #attrs) attrs

fun heading (HOLAncestors {attrs, elems, ...}) = (keys attrs; app (keys o #attrs) elems)
  | heading (HOLLibs {attrs, elems, ...}) =
      (keys attrs;
       app (fn {id = (_, name), attrs} => if Lib.mem (name ^ ".") (!allowed) then keys attrs else refuse name) elems)

fun declaration dec =
  case dec of
      HOLTheory {attrs, elems, ...} => (keys attrs; app heading elems)
    | HOLTheoremDecl {attrs, quote, proof_, tac, ...} =>
        (keys attrs; quotation [] quote; Option.app (keys o #attrs) proof_; expression [] tac)
    | HOLSimpleThm {attrs, bind = SOME {exp, ...}, ...} => (keys attrs; expression [] exp)
    | HOLDefinition {id, attrs, quote, termination, ...} =>
        (binding id; keys attrs; quotation [] quote; Option.app (expression [] o #tac) termination)
    | HOLDatatype {quote, ...} => quotation [] quote
    | HOLInductiveDecl {id, quote, ...} => (binding id; quotation [] quote)
    | HOLResume {tac, attrs = SOME {attrs = {args = [{bind = NONE, ...}], ...}, ...}, ...} => expression [] tac
    | _ => refuse "A declaration other than Theorem, Definition, Datatype or Inductive"

end
end
