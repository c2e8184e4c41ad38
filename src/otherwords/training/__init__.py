"""From raw files to a model folder."""
