"""A terminal assistant, grounded in the user's files through the tools."""
