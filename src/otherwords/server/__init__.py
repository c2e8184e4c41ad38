"""HTTP, MCP and the review page. They parse, call the library and reply: no logic lives here."""
