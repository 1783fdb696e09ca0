import Repl.Document

namespace Repl

/-- The requests that this module serves, by name. -/
def libraryRequests : List (String × Handler) := []

end Repl
