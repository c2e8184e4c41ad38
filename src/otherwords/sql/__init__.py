"""English responses that are true to a SQL query and its result."""
