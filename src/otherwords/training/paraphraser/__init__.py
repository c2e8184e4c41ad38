"""Paraphrasers: translators from a language into itself."""
