"""From one right translation to its variants: rule files, an engine that knows no language, and a lattice."""

from otherwords.answers.variation.lattice import Choice, Lattice, Variant
from otherwords.answers.variation.pack import Pack, has_pack, load_pack
from otherwords.answers.variation.substitutions import BORROWED, Substitution, write_substitutions
from otherwords.answers.variation.tokens import split_words

__all__ = [
    "BORROWED",
    "Choice",
    "Lattice",
    "Pack",
    "Substitution",
    "Variant",
    "has_pack",
    "load_pack",
    "split_words",
    "write_substitutions",
]
