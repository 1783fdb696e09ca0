(* Compiling and running SML, with `local ... in ... end` as three separate steps. *)
structure Scope = struct

(* The name space in use, and those around each open `local`. *)
val current = ref PolyML.globalNameSpace
val outer : PolyML.NameSpace.nameSpace list ref = ref []

(* A name space over `base`. What is entered stays in it, and while `exporting` is entered in `base` too. *)
fun layer (base : PolyML.NameSpace.nameSpace) exporting : PolyML.NameSpace.nameSpace =
  let
    fun table lookup enter =
      let val own = ref []
      in (fn name => case Lib.assoc1 name (!own) of SOME (_, found) => SOME found | NONE => lookup name,
          fn binding => (own := binding :: !own; if !exporting then enter binding else ()))
      end
    val (lookupVal, enterVal) = table (#lookupVal base) (#enterVal base)
    val (lookupType, enterType) = table (#lookupType base) (#enterType base)
    val (lookupFix, enterFix) = table (#lookupFix base) (#enterFix base)
    val (lookupStruct, enterStruct) = table (#lookupStruct base) (#enterStruct base)
    val (lookupSig, enterSig) = table (#lookupSig base) (#enterSig base)
    val (lookupFunct, enterFunct) = table (#lookupFunct base) (#enterFunct base)
  in
    {lookupVal = lookupVal, enterVal = enterVal, allVal = #allVal base,
     lookupType = lookupType, enterType = enterType, allType = #allType base,
     lookupFix = lookupFix, enterFix = enterFix, allFix = #allFix base,
     lookupStruct = lookupStruct, enterStruct = enterStruct, allStruct = #allStruct base,
     lookupSig = lookupSig, enterSig = enterSig, allSig = #allSig base,
     lookupFunct = lookupFunct, enterFunct = enterFunct, allFunct = #allFunct base}
  end

(* For each open `local`, whether its `in` has been passed. *)
val switches : bool ref list ref = ref []

(* Pass one of the three keywords. *)
fun keyword word =
  (case word of
       "local" => (switches := ref false :: !switches; outer := !current :: !outer;
                   current := layer (!current) (hd (!switches)))
     | "in" => hd (!switches) := true
     | _ => (current := hd (!outer); outer := tl (!outer); switches := tl (!switches));
   Wire.nothing)

(* Do some work whose SML bindings are then forgotten. *)
fun privately work = Lib.with_flag (current, layer (!current) (ref false)) work ()

fun render pretty =
  let val parts = ref []
  in PolyML.prettyPrint (fn s => parts := s :: !parts, 100) pretty; String.concat (rev (!parts)) end

(* Compile and run plain SML, echoing its values to the given depth. *)
fun run depth code =
  let
    val next = ref 0
    fun read () = if !next < size code then SOME (String.sub (code, !next)) before next := !next + 1 else NONE
    val errors = ref []
    fun note {hard, message, ...} = if hard then errors := render message :: !errors else ()
    val options = let open PolyML.Compiler
                  in [CPNameSpace (!current), CPErrorMessageProc note, CPPrintDepth (fn () => depth),
                      CPOutStream TextIO.print] end
    fun compiled () = PolyML.compiler (read, options) handle Fail _ => raise Wire.Refused (String.concat (rev (!errors)))
  in while !next < size code do compiled () () end

(* The SML type of a possibly qualified name, if it is bound. *)
fun typeOf name =
  let
    open PolyML.NameSpace
    fun find (space : nameSpace) [last] = #lookupVal space last
      | find space (first :: rest) = Option.mapPartial (fn s => find (Structures.contents s) rest) (#lookupStruct space first)
      | find _ [] = NONE
    fun shown value = String.concatWith " " (String.tokens Char.isSpace (render (Values.printType (Values.typeof value, 9, NONE))))
  in Option.map shown (find (!current) (String.fields (fn c => c = #".") name)) end

end
