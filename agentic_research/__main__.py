"""`python -m agentic_research` is the command line."""

from agentic_research.cli import main

main()
