"""Running many problems and recording how each went."""
