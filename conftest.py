from importlib.util import find_spec

# Collecting doctests imports each module, and many of these need the `train` extra.
if not (find_spec("torch") and find_spec("transformers")):
    collect_ignore = ["src/otherwords/neural", "src/otherwords/training/neural"]
