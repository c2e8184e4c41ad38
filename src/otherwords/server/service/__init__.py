"""The request handlers that HTTP and MCP share, and the processes in which they run."""
