"""Extraction, scoring and search against plain re-statements of their definitions, on tiny random corpora."""

import math
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, permutations, product
from types import SimpleNamespace

import numpy as np
import pytest

from otherwords.lm.kneser_ney import estimate
from otherwords.lm.model import score_sentences
from otherwords.phrase import counts, operations, smoothing, table
from otherwords.phrase.bitext import make_bitext
from otherwords.phrase.decoder import Decoder, SearchSettings
from otherwords.phrase.features import feature_names
from otherwords.phrase.operations import CONTINUE, IDENTICAL, INSERT_GAP, JUMP_BACK, JUMP_FORWARD
from otherwords.phrase.table import SCORE_UNIT
from otherwords.phrase.zones import find_zones
from otherwords.text.vocabulary import Sentences, Vocabulary, offsets_of
from otherwords.training.phrase.corpus import TokenisedCorpus
from otherwords.training.phrase.estimate import estimate_model
from otherwords.training.phrase.settings import Settings

MAX_LENGTH = 3
UNPRUNED = {"pop_limit": 100_000, "table_limit": 40}


class Tiny:
    def __init__(self, rows, n_language_models=1, operation_order=3):
        self.rows = rows
        self.source_words, self.target_words = Vocabulary(), Vocabulary()
        source = self.source_words.encode(row[0] for row in rows)
        target = self.target_words.encode(row[1] for row in rows)
        links = np.array([link for row in rows for link in row[2]]).reshape(-1, 2)
        links = *links.T, offsets_of([len(row[2]) for row in rows])
        self.bitext = make_bitext(source, target, *links)
        self.lms = [estimate(target, self.target_words, 3 - i) for i in range(n_language_models)]
        uncased = np.zeros(len(source.ids), bool)
        corpus = TokenisedCorpus(
            source, target, self.source_words, self.target_words, (None, None), uncased, None
        )
        steps = SimpleNamespace(result=lambda name, compute: links if name == "word alignment" else compute())
        _, self.arrays = estimate_model(corpus, Settings(3, operation_order, MAX_LENGTH), self.lms[1:], steps)
        self.entries = defaultdict(dict)
        for entry in self.arrays.table.entries:
            words = source.ids[entry["source_start"] :][: entry["source_length"]]
            translation = target.ids[entry["target_start"] :][: entry["target_length"]]
            phrase = tuple(self.source_words.words[i] for i in words)
            self.entries[phrase][tuple(self.target_words.words[i] for i in translation)] = entry

    def decode(self, words, weights, n, zones=(), **settings):
        ids = np.array([self.source_words.get(word) for word in words], np.int32)
        copies = np.array([len(self.target_words) + words.index(word) for word in words], np.int32)
        zones = np.array(zones, np.int64).reshape(-1, 2)
        decoded = Decoder(self.arrays, weights, SearchSettings(**settings)).decode(ids, copies, n, zones)
        spellings = self.target_words.words + list(words)
        return [tuple(spellings[i] for i in ids) for ids in decoded.words], decoded.features


def random_rows(seed, n_rows):
    rng = np.random.default_rng(seed)
    rows = []
    for _ in range(n_rows):
        source, target = (
            rng.choice(list(letters), rng.integers(1, 6)).tolist() for letters in ("abcde", "vwxyz")
        )
        cells = product(range(len(source)), range(len(target)))
        rows.append((source, target, [(i, j) for i, j in cells if rng.random() < 0.7 / (1 + 3 * abs(i - j))]))
    return rows


def occurrences(rows):
    for source, target, links in rows:
        spans = (combinations(range(len(side) + 1), 2) for side in (source, target))
        for (a, b), (c, d) in product(*spans):
            inside = [(a <= i < b, c <= j < d) for i, j in links]
            if max(b - a, d - c) <= MAX_LENGTH and (True, True) in inside and all(x == y for x, y in inside):
                yield tuple(source[a:b]), tuple(target[c:d]), [(i - a, j - c) for i, j in links if a <= i < b]


def lexical_weight(rows, given, predicted, links):
    pairs = Counter((row[0][i], row[1][j]) for row in rows for i, j in row[2])
    totals, unlinked = Counter(), Counter()
    for source, target, row_links in rows:
        for i, word in enumerate(source):
            totals[word] += max(1, sum(i == link[0] for link in row_links))
        unlinked.update(word for j, word in enumerate(target) if all(j != link[1] for link in row_links))
    weight = 0.0
    for j, word in enumerate(predicted):
        shares = [pairs[given[i], word] / totals[given[i]] for i, k in links if k == j]
        weight += math.log(np.mean(shares) if shares else unlinked[word] / unlinked.total())
    return weight


@pytest.mark.parametrize("seed", range(4))
def test_table_matches_the_definitions(seed, monkeypatch):
    monkeypatch.setattr(counts, "_SHARD_TOKENS", 5)
    monkeypatch.setattr(smoothing, "_PAIRS_PER_PART", 20)
    rows = random_rows(seed, 25)
    flipped = [(target, source, [(j, i) for i, j in links]) for source, target, links in rows]
    found = list(occurrences(rows))
    seen = Counter((f, e) for f, e, _ in found)
    frequencies = Counter(seen.values())
    discount = frequencies[1] / (frequencies[1] + 2 * frequencies[2])

    def kneser_ney(pair, given):
        same_given = [count for other, count in seen.items() if other[given] == pair[given]]
        partners = sum(other[1 - given] == pair[1 - given] for other in seen)
        return math.log(
            (seen[pair] - discount + discount * len(same_given) * partners / len(seen)) / sum(same_given)
        )

    entries = Tiny(rows).entries
    assert {(f, e) for f in entries for e in entries[f]} == set(seen)
    for f, e in seen:
        inverse, lexical_inverse, direct, lexical_direct = entries[f][e]["scores"] * SCORE_UNIT
        assert (inverse, direct) == pytest.approx(
            (kneser_ney((f, e), 1), kneser_ney((f, e), 0)), abs=SCORE_UNIT
        )
        best = max(
            lexical_weight(rows, f, e, links) + lexical_weight(flipped, e, f, [(j, i) for i, j in links])
            for *pair, links in found
            if pair == [f, e]
        )
        assert lexical_inverse + lexical_direct == pytest.approx(best, abs=2 * SCORE_UNIT)


def test_a_large_corpus_loses_only_long_phrases_seen_once(monkeypatch):
    rows = [(list(text), list(text.upper()), [(0, 0), (1, 1), (2, 2)]) for text in ("abc", "abc", "abd")]
    whole = set(Tiny(rows).entries)
    monkeypatch.setattr(table, "LARGE_CORPUS_TOKENS", 0)
    assert whole - set(Tiny(rows).entries) == {tuple("abd")}


def test_orientations_are_smoothed_toward_the_corpus():
    tiny = Tiny([(list("abc"), list("xzy"), [(0, 0), (1, 2), (2, 1)])] * 3)
    rows = np.exp(tiny.arrays.table.reordering)
    assert rows.reshape(-1, 2, 4).sum(2) == pytest.approx(1)
    monotone, swap, _, right = range(4)
    for f, e, before, after in ("a", "x", monotone, right), ("c", "z", right, swap), ("b", "y", swap, right):
        expected = 0.8 * rows[0] + 3 * np.isin(range(8), [before, 4 + after])
        assert rows[tiny.entries[f,][e,]["reordering"]] == pytest.approx(expected / 3.8)


def story(row):
    tiny = Tiny([row, row])
    told = operations.operation_sequences(tiny.bitext, tiny.arrays.tokens).sentence(0)
    names = {
        CONTINUE: "continue",
        INSERT_GAP: "gap",
        JUMP_FORWARD: "forward",
        JUMP_BACK: "back1",
        JUMP_BACK + 1: "back2",
    }
    for tokens, words in zip(tiny.arrays.tokens, (tiny.source_words, tiny.target_words), strict=True):
        names = {token["operation"]: words.words[token["word"]] for token in tokens} | names
    return " ".join(names[operation] for operation in told)


@pytest.mark.parametrize(
    ("source", "target", "links", "expected"),
    [
        ("abc", "xyz", [(0, 0), (1, 1), (2, 2)], "a b c"),
        ("abcd", "wxyz", [(0, 0), (2, 1), (1, 2), (3, 3)], "a gap c back1 b forward d"),
        ("abc", "xy", [(0, 0), (2, 0), (1, 1)], "a gap continue back1 b"),
        ("abcd", "wxyz", [(1, 0), (3, 1), (0, 2), (2, 3)], "gap b gap d back2 a back1 c"),
        ("abc", "xyz", [(2, 0), (1, 1), (0, 2)], "gap c back1 gap b back1 a"),
        ("abc", "xyz", [(1, 1)], "a x b c z"),
    ],
)
def test_operation_sequences(source, target, links, expected):
    assert story((list(source), list(target), links)) == expected


def plain_operations(events):
    """The operations of (operation, source position) events, and the gap counts, from sets of positions."""
    done, cursor, told, open_gaps, width = set(), 0, [], 0, 0
    for operation, position in events:
        if position is not None:
            if position != cursor:
                width += position - min(set(range(position + 1)) - done)
                if cursor < position and not done & set(range(cursor, position)):
                    told.append(INSERT_GAP)
                else:
                    told += [INSERT_GAP] * (cursor < max(done) and cursor not in done)
                    runs = sum(i > position and i - 1 not in done for i in done)
                    told.append(JUMP_BACK + runs - 1 if runs else JUMP_FORWARD)
                    told += [INSERT_GAP] * (position > 0 and position - 1 not in done)
            done, cursor = done | {position}, position + 1
            open_gaps += sum(i > 0 and i - 1 not in done for i in done)
        told.append(operation)
    return told, open_gaps, width


def derivations(tiny, words, limit, done=frozenset(), end=0):
    if len(done) == len(words):
        yield []
        return
    gap = min(set(range(len(words))) - done)
    for start, stop in combinations(range(len(words) + 1), 2):
        span = frozenset(range(start, stop))
        if span & done or abs(start - end) > limit or (start > gap and stop - gap > limit):
            continue
        choices = tiny.entries.get(tuple(words[start:stop])) or (
            {(words[start],): None} if len(span) == 1 else {}
        )
        for rest in derivations(tiny, words, limit, done | span, stop) if choices else ():
            yield from ([(start, stop, *choice), *rest] for choice in choices.items())


def plain_features(tiny, derivation):
    arrays, values, events, output = tiny.arrays, Counter(), [], []
    last_start, last_end, last_row = 0, 0, None
    for start, end, words, entry in derivation:
        row = arrays.table.reordering[0 if entry is None else entry["reordering"]]
        turn = 0 if start == last_end else 1 if end == last_start else 3 if start > last_end else 2
        name = ["monotone", "swap", "left", "right"][turn]
        values[f"before_{name}"] += float(row[turn])
        values[f"after_{name}"] += 0 if last_row is None else float(last_row[4 + turn])
        values.update(distortion=abs(start - last_end), words=len(words), phrases=1, unknown=entry is None)
        last_start, last_end, last_row = start, end, row
        output += words
        if entry is None:
            events.append((IDENTICAL, start))
            continue
        values.update(dict(zip(feature_names(1), entry["scores"] * SCORE_UNIT, strict=False)))
        own = np.empty(20, operations.EVENT)
        at, target_at = int(entry["source_start"]), int(entry["target_start"])
        n, _ = operations.list_events(
            arrays.tokens, at, at + end - start, target_at, target_at + len(words), own, 0
        )
        events += [(operation, None if place < 0 else start + place) for operation, place in own[:n].tolist()]
        values["deletions"] += (tiny.bitext.source.highest[at : at + end - start] < 0).sum()

    def logp(tables, ids):
        return score_sentences(tables, Sentences(np.array(ids, np.int32), offsets_of([len(ids)])))[
            0
        ] * math.log(10)

    for name, lm in zip(["lm", "lm2"], tiny.lms, strict=False):
        values[name] = logp(lm.tables, lm.ids_of(output))
    if arrays.operations is None:
        values["deletions"] = 0
    else:
        told, values["open_gaps"], values["gap_width"] = plain_operations(events)
        values.update(operations=logp(arrays.operations, told), gaps=told.count(INSERT_GAP))
    return tuple(output), np.array([values[name] for name in feature_names(len(tiny.lms))])


@cache
def tiny_model(seed):
    return Tiny(random_rows(seed, 7), n_language_models=1 + seed % 2, operation_order=3 if seed % 3 else 0)


@pytest.mark.parametrize("seed", range(12))
def test_unpruned_search_gives_the_best_distinct_strings(seed):
    tiny, rng = tiny_model(seed), np.random.default_rng(seed)
    words = rng.choice(list("abcde"), 4).tolist()
    words[rng.integers(4)] = "?" if seed % 2 else words[0]
    weights, limit = rng.normal(0.1, 0.3, len(feature_names(len(tiny.lms)))), [0, 2, 3, 12][seed % 4]
    best = defaultdict(lambda: -math.inf)
    for derivation in derivations(tiny, words, limit):
        output, features = plain_features(tiny, derivation)
        best[output] = max(best[output], features @ weights)

    outputs, features = tiny.decode(words, weights, 50, distortion_limit=limit, **UNPRUNED)
    assert len(set(outputs)) == len(outputs) == min(50, len(best))
    assert features @ weights == pytest.approx(sorted(best.values(), reverse=True)[:50], abs=1e-4)
    assert features @ weights == pytest.approx([best[output] for output in outputs], abs=1e-4)


@pytest.mark.parametrize("pop_limit", [1, 3, 50])
def test_a_pruned_search_of_a_long_sentence_always_ends(pop_limit, rng):
    tiny, words = tiny_model(1), [f"w{i}" for i in range(200)]
    weights = rng.normal(0, 1, len(feature_names(2)))
    outputs, _ = tiny.decode(words, weights, 5, pop_limit=pop_limit, distortion_limit=40)
    assert outputs and all(sorted(output) == sorted(words) for output in outputs)


@pytest.mark.parametrize("zones", [[(1, 3)], [(0, 2), (3, 5)], [(2, 4), (1, 5)], [(0, 5)]])
def test_zones_allow_just_the_orders_that_keep_them_whole(zones):
    def whole(order, first, last):
        run = order[order.index(first) :][: last - first + 1]
        return sorted(run) == list(range(first, last + 1)) and run[-1] == last

    words, weights = [f"w{i}" for i in range(6)], np.zeros(len(feature_names(2)))
    outputs, _ = tiny_model(1).decode(words, weights, 1000, zones, **UNPRUNED)
    allowed = [order for order in permutations(range(6)) if all(whole(order, *zone) for zone in zones)]
    assert sorted(tuple(map(words.index, output)) for output in outputs) == allowed


def test_zones_never_leave_a_search_without_an_end(rng):
    for _ in range(150):
        marks = rng.choice(list('abcde()[]"'), rng.integers(1, 90)).tolist()
        weights = rng.normal(0, 1, len(feature_names(2)))
        limits = {"pop_limit": int(rng.integers(1, 4)), "distortion_limit": int(rng.integers(0, 41))}
        [output], _ = tiny_model(1).decode(marks, weights, 1, find_zones(marks), **limits)
        assert Counter(word for word in output if not word.isalpha()) == Counter(
            word for word in marks if not word.isalpha()
        )
