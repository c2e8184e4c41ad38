"""How many slips `grade` forgives, how many mistakes it lets through, and how long it takes.

    python benchmarks/grading.py DATA/mt

Learners' answers are imitated from STAPLE's English-to-Portuguese training sets, with every gold answer
accepted. Mistakes come from swapping endings, with no use of the grader's pack or word list, so they include
forms that only a learner would make up. What the gold set itself has is no mistake, and is left out.
"""

import random
import re
import statistics
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from otherwords.answers import Answer, AnswerSet
from otherwords.answers.grading.lexicon import lexicon_of
from otherwords.answers.grading.slips import without_accents, words_of
from otherwords.answers.keys import answer_key
from otherwords.files.lines import read_lines
from otherwords.files.staple import read_staple

N_DRAWN = 10
ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"]
AGREEMENT = (
    "o:a a:o o:os a:as os:o as:a os:as as:os e:es es:e a:am am:a e:em em:e ão:ões ões:ãos ães:ãos m:ns"
)
AGREEMENT += " amos:am emos:em ou:ei ei:ou ou:aram eu:i iu:i á:ão ão:á l:ls is:ls or:ors nte:nta"
TENSE = "ou:a ou:ava ei:o ei:arei ava:ou ava:aria aram:am aram:arão arão:aram ará:ara ará:aria rei:ria ia:eu"
TENSE += " eu:e iu:e ando:ado endo:ido ado:ando ar:a er:e ir:e amos:ámos amos:emos emos:íamos sse:r ria:rá"
OPENINGS = ["", "bem, ", "sim, ", "ora, "]
INFINITIVES = ["ar", "er", "ir"]
# What shows that a word inflects, where the mistake itself may be no word: `pessoos`, `animals`, `estudanta`.
SIBLINGS = {"as": ["a"], "os": ["o"], "ões": ["ão"], "ães": ["ão"], "l": ["is"], "is": ["l"], "or": ["ores"]}
SIBLINGS |= {"nte": ["ntes"], "o": ["os", "a"], "a": ["as", "o"]}


def neighbours(key):
    row = next((n for n, keys in enumerate(ROWS) if key in keys), None)
    if row is None:
        return key
    at = ROWS[row].index(key)
    spots = [(row, at - 1), (row, at + 1), (row - 1, at), (row - 1, at + 1), (row + 1, at - 1), (row + 1, at)]
    return [ROWS[r][c] for r, c in spots if 0 <= r < len(ROWS) and 0 <= c < len(ROWS[r])]


def slips(text, rng):
    """One slip of each kind, at any letter of the answer."""
    at = rng.choice([at for at, letter in enumerate(text) if letter.isalpha()])
    before, letter, after = text[:at], text[at], text[at + 1 :]
    near = rng.choice(neighbours(without_accents(letter)))
    yield "next key", before + near + after
    yield "extra key", before + letter + near + after
    yield "doubled", before + letter * 2 + after
    yield "dropped", before + after
    yield "swapped", before + after[:1] + letter + after[1:]
    if spaces := [at for at, letter in enumerate(text) if letter == " "]:
        at = rng.choice(spaces)
        yield "lost space", text[:at] + text[at + 1 :]


def inflects(word, ending, attested, endings):
    """Whether Tatoeba has the word with another of `endings`. In `quando`, `-ando` is no ending."""
    stem = word.removesuffix(ending)
    return len(stem) > 2 and stem != word and any(stem + e in attested for e in endings if e != ending)


def mistakes(text, swaps, rng, attested):
    pairs = [swap.split(":") for swap in swaps.split()]
    made = [
        text[: word.end() - len(old)] + new + text[word.end() :]
        for word in re.finditer(r"\w+", text)
        for old, new in pairs
        if inflects(word[0], old, attested, INFINITIVES if swaps is TENSE else SIBLINGS.get(old, [new]))
    ]
    return rng.sample(made, min(3, len(made)))


def trials(text, rng, attested):
    """Each wrong answer, with the rows of the report that it counts in."""
    meant = words_of(answer_key(text))
    for kind, typed in slips(text, rng):
        new = Counter(words_of(answer_key(typed))) - Counter(meant)
        rows = ["slips, all", f"slips: {kind}"]
        if not all(word in attested for word in new):
            rows.append("slips that make no word found in Tatoeba")
        if not all(word in lexicon_of("pt") for word in new):
            rows.append("slips that make no word of the grader's list")
        yield typed, rows
    yield without_accents(text), ["all accents left out"]
    for name, swaps in ("agreement errors", AGREEMENT), ("tense errors", TENSE):
        for typed in mistakes(text, swaps, rng, attested):
            yield typed, [name]


def milliseconds(sets, rng, attested):
    """CPU times against sets of exactly 1,000: the largest gold sets, filled up with longer answers."""
    for found in sorted(sets, key=len)[-20:]:
        texts = [f"{opening}{text}" for opening in OPENINGS for text in found.accepted][:1000]
        large = AnswerSet(found.id, found.prompt, "en", "pt", tuple(map(Answer, texts)))
        assert len(large) == 1000
        large.grade("x")
        for text in rng.sample(texts, N_DRAWN):
            for typed, _ in trials(text, rng, attested):
                start = time.process_time()
                large.grade(typed)
                yield 1000 * (time.process_time() - start)


def main(data):
    rng, passed, sets = random.Random(0), defaultdict(list), []
    tatoeba = read_lines(data / "mono/tatoeba.pt.txt.gz")
    attested = {word for line in tatoeba for word in words_of(answer_key(line))}
    for block in read_staple(data / "staple/en_pt.train.gold.txt.gz"):
        texts, weights = zip(*block.translations, strict=True)
        sets.append(found := AnswerSet(block.id, block.prompt, "en", "pt", tuple(map(Answer, texts))))
        for text in rng.choices(texts, weights, k=N_DRAWN):
            for typed, rows in trials(text, rng, attested):
                if (verdict := found.grade(typed).verdict) != "right":
                    for row in rows:
                        passed[row].append(verdict != "wrong")
    for row, results in sorted(passed.items()):
        print(f"{row:<46} {statistics.mean(results):7.2%} forgiven of {len(results):,}")
    times = statistics.quantiles(milliseconds(sets, rng, attested), n=100)
    print(f"against 1,000 answers: median {times[49]:.2f} ms, 99th percentile {times[98]:.2f} ms of CPU")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
