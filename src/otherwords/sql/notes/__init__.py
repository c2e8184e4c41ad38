"""Notes on the traps in a query. Each is silent where the schema, the dialect or the query rules it out."""
