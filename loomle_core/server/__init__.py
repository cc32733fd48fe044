"""The eight tools. Only `stdio` and `roots` import the MCP SDK, so the CLI shares the rest."""
