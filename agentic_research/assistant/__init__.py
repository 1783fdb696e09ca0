"""Working with the engine as a partner: chat and the MCP server."""
