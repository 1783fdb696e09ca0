(* Replies: one tagged line of JSON for each request, whatever else the request prints. *)
structure Wire = struct

fun text s =
  let fun escape #"\"" = "\\\""
        | escape #"\\" = "\\\\"
        | escape c = if ord c < 32 then "\\u" ^ StringCvt.padLeft #"0" 4 (Int.fmt StringCvt.HEX (ord c)) else str c
  in "\"" ^ String.translate escape s ^ "\"" end
val number = Int.toString
val flag = Bool.toString
val nothing = "null"
fun list encode items = "[" ^ String.concatWith "," (map encode items) ^ "]"
fun record fields = "{" ^ String.concatWith "," (map (fn (key, value) => text key ^ ":" ^ value) fields) ^ "}"
fun span (start, stop) = list number [start, stop]

(* A failure whose message is already fit to be read. *)
exception Refused of string

fun message (Refused why) = why
  | message (e as Feedback.HOL_ERR _) = Feedback.exn_to_string e
  | message e = "Exception " ^ General.exnMessage e

(* Like `handle`, but an interrupt always passes. *)
fun recover work otherwise = work () handle e as Portable.Interrupt => raise e | e => otherwise e

fun reply tag work =
  let val answer = record [("value", work ())] handle e => record [("error", text (message e))]
  in TextIO.print ("\n" ^ tag ^ answer ^ "\n") end

end
