"""The ADAPT system for STAPLE 2020 (Haque, Moslem and Way 2020): the stages of recipes/adapt.toml."""
