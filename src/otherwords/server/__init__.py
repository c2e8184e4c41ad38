"""HTTP, MCP and the review page. They read requests, call the library and reply."""
