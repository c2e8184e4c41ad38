"""Reading what users pass to `describe` and `check`: schemas, rows, glossaries and parameters."""
