"""English for a meaning and its result."""
