"""Typed tools, defined once for the proving agent, chat and MCP."""
