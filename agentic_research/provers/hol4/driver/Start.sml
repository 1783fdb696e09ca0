(* Load the driver, from the folder that DRIVER names, into a HOL that is then saved as a heap. *)
fun driverFile name = OS.Path.concat (valOf (OS.Process.getEnv "DRIVER"), name);
val driverParts = ["Wire", "Source", "Scope", "Screen", "Script", "Judge", "Walk", "Testing", "Survey"];
val _ = PolyML.print_depth 0;
val _ = app (fn name => QUse.use (driverFile (name ^ ".sml"))) driverParts;

val _ = Screen.allowed := List.concat (map (String.tokens Char.isSpace)
  (List.filter (not o String.isPrefix "# ")
     (String.fields (fn c => c = #"\n") (TextIO.inputAll (TextIO.openIn (driverFile "allowed.txt"))))));
val _ = Parse.current_backend := PPBackEnd.raw_terminal;
val _ = Globals.linewidth := 100;
val _ = app (fn name => Feedback.set_trace name 0) ["metis", "meson"];

(* One name is left, so that none of a script's own is taken. *)
structure Agentic = struct
  structure Wire = Wire and Source = Source and Scope = Scope and Script = Script
  and Judge = Judge and Walk = Walk and Testing = Testing and Survey = Survey
end;
val _ = app PolyML.Compiler.forgetStructure driverParts;
val _ = app PolyML.Compiler.forgetValue ["driverFile", "driverParts"];
