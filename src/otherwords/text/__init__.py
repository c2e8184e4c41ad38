"""Tokens, true-casing and vocabularies."""
