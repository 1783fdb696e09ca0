# Imported for its timing: a real I/Q server's settings must be read before the fixtures clear them.
import tests.provers.isabelle.live  # noqa: F401
