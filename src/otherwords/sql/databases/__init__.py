"""Reading a live database: its schema, and the result of one query that cannot change anything."""
