"""Recipes: experiments as named stages in a TOML file, each cached, and a report of them all."""
