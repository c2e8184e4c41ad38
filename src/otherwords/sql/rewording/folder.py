"""A response model's folder. It is a fine-tuned hub model's, and model.json also has the house style.

int8/vmap.txt  the subwords that the model may write, for each one that it reads
"""

from otherwords.neural.hub.prompts import Prompt

KIND, VERSION = "responses", 2
GROWTH = 1.5
MAX_TOKENS = 160
EXACT, LOOSE = "exact: ", "loose: "
"""What a prompt starts with, from version 2: whether its response passes the strict check."""
NO_PREFIX = Prompt("en", "en")
