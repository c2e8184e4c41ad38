"""Names and values that a strict summary gives to the wrong thing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise

from otherwords.sql.checking.outline import ID, LABELS, Vocabulary
from otherwords.sql.checking.tokens import BE, LISTING, Token, leading_noun
from otherwords.sql.wording.english import is_plural

_REACH = 10  # words, in which a noun and what ties it to another are looked for


def misowned(
    tokens: list[Token], standards: Sequence[list[Token]], pairs: set[tuple[str, str]], vocabulary: Vocabulary
) -> Iterator[Token]:
    yield from _loose_names(tokens, standards, vocabulary)
    yield from _misnamed_rows(tokens, pairs, vocabulary)
    yield from _fused_tables(tokens, pairs, vocabulary)
    yield from _misowned_ids(tokens, standards, vocabulary)
    yield from _misplaced_parts(tokens, standards[0])
    yield from _moved_distincts(tokens, standards[0])
    yield from _moved_qualities(tokens, standards[0])
    yield from _lone_rows(tokens, standards, vocabulary)
    for find in (_misowned_values, _misequated_values, _self_owned, _made_up_columns, _distinct_rows):
        own = {token.key for standard in standards for token in find(standard, vocabulary)}
        yield from (token for token in find(tokens, vocabulary) if token.key not in own)


def _misowned_ids(
    tokens: list[Token], standards: Sequence[list[Token]], vocabulary: Vocabulary
) -> Iterator[Token]:
    """`the ship with captain ID 7` is neither `the ship with ID 7` nor `the ship captain with ID 7`."""
    own = [owner for standard in standards for _, owner, _ in _id_owners(standard)]
    columns = {column: keys - {ID} for column, keys in vocabulary.columns.items() if ID in keys}
    own += [keys or vocabulary.of_table(column.source) for column, keys in columns.items()]
    qualified = [keys | vocabulary.of_table(column.source) for column, keys in columns.items()]
    for token, owner, is_compound in _id_owners(tokens):
        if owner not in own and not (is_compound and owner in qualified):
            yield token


def _id_owners(tokens: list[Token]) -> Iterator[tuple[Token, set[str], bool]]:
    """Each `ID`, the keys of the noun that it identifies, and whether the two are one compound."""
    said = [token for token in tokens if token.kind != "idle"]
    for i, token in enumerate(said):
        if token.key != ID:
            continue
        before, after = said[max(0, i - _REACH) : i][::-1], _after(said, i)
        if owner := _leading_names(before):
            yield token, owner, True
        elif after and after[0].key in ("of", "for"):
            owner = _leading_names(list(dropwhile(lambda t: t.key in ("some", "each"), after[1:])))
            yield from [(token, owner, False)] if owner else []
        elif before and before[0].key in ("with", "whose") and (owner := _leading_names(before[1:])):
            yield token, owner, False


def _after(tokens: list[Token], i: int) -> list[Token]:
    return tokens[i + 1 : i + 1 + _REACH]


def _leading_names(tokens: list[Token]) -> set[str]:
    return {token.key for token in leading_noun(tokens)}


def _misplaced_parts(tokens: list[Token], standard: list[Token]) -> Iterator[Token]:
    """`the average crew of some ships for each flag` is not `the average crew for some flags`."""
    own = {key for _, key in _partial_things(standard)}
    yield from (token for token, key in _partial_things(tokens) if key not in own)
    if any(token.text.lower() == "some" for token in tokens) and all(t.key != "each" for t in standard):
        yield from (token for token in tokens if token.key == "each")


def _partial_things(tokens: list[Token]) -> Iterator[tuple[Token, tuple[bool, str]]]:
    """Each `some`, whether it is counted, and its noun. One that opens the summary is about the result."""
    said = [token for token in tokens if token.kind != "idle" and token.key != "distinct"]
    for i, token in enumerate(said):
        if token.key == "some" and any(earlier.kind != "link" for earlier in said[:i]):
            noun = "".join(head.key for head in leading_noun(_after(said, i))[-1:])
            yield token, (said[i - 1].key == "count", noun)


def _moved_distincts(tokens: list[Token], standard: list[Token]) -> Iterator[Token]:
    """`the flags of different ships` are not `the different flags of the ships`."""
    own = [_leading_names(_after(standard, i)) for i, token in enumerate(standard) if token.key == "distinct"]
    for i, token in enumerate(tokens):
        if token.key == "distinct" and all(own) and not _leading_names(_after(tokens, i)) & set().union(*own):
            yield token


def _moved_qualities(tokens: list[Token], standard: list[Token]) -> Iterator[Token]:
    """`port cranes that are idle` are not `cranes of the ports that are idle`."""
    own = {quality.key: noun.key for noun, quality in _qualities(standard)}
    words = {token.text.lower() for token in standard}  # ships for hire are not ships that are hired
    for noun, quality in _qualities(tokens):
        if own.get(quality.key, noun.key) != noun.key or quality.text.lower() not in words:
            yield quality


def _qualities(tokens: list[Token]) -> Iterator[tuple[Token, Token]]:
    for noun, relative, verb, quality in zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False):
        is_clause = relative.key in ("that", "who", "which") and verb.key in BE
        if is_clause and noun.kind == quality.kind == "name":
            yield noun, quality


def _lone_rows(
    tokens: list[Token], standards: Sequence[list[Token]], vocabulary: Vocabulary
) -> Iterator[Token]:
    """`the total of the sale in Hull` speaks of one sale, where the standard has `sales` or `a sale`."""
    own = {head.key for standard in standards for head, _ in _singulars(standard)}
    for head, rest in _singulars(tokens):
        label = next((token.key for token in rest if token.kind not in ("idle", "link")), "")
        is_identified = any(t.kind == "literal" for t in rest[:1]) or label in (*LABELS, ID)
        if head.key in vocabulary.tables and head.key not in own and not is_identified:
            yield head


def _singulars(tokens: list[Token]) -> Iterator[tuple[Token, list[Token]]]:
    for i, token in enumerate(tokens):
        is_one = token.key == "the" or (token.key in ("a", "an") and i and tokens[i - 1].key == "of")
        noun = leading_noun(_after(tokens, i)) if is_one else []
        if noun and not is_plural(noun[-1].text.lower()):
            yield noun[-1], _after(tokens, i + len(noun))


def _self_owned(tokens: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """`the ships of Tern` and `the ships Tern` are not the ship of that name."""
    for i, token in enumerate(tokens):
        is_owned = [t.key for t in tokens[max(0, i - 1) : i]] == ["of"]
        is_alone = all(t.key not in ("or", *LISTING) for t in tokens[i + 1 : i + 2])
        for noun in tokens[max(0, i - 1 - is_owned) : max(0, i - is_owned)]:
            columns = vocabulary.compared.get(token.key, ())
            is_own = any(
                noun.key in vocabulary.of_table(column.source)
                and vocabulary.columns.get(column, set()) & LABELS
                for column in columns
            )
            if is_own and noun.key not in LABELS and is_alone and is_plural(noun.text.lower()):
                yield token


def _made_up_columns(tokens: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """`the price value` is the price, but `the cargo value` is not the cargo."""
    columns = set().union(*(keys for keys in vocabulary.columns.values() if len(keys) == 1))
    for one, other in pairwise(tokens):
        if one.key in vocabulary.tables - columns and other.key in ("value", "values"):
            yield other


def _distinct_rows(tokens: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """`different markets among the fish markets` may be fewer than `different fish markets`."""
    for i, token in enumerate(tokens):
        noun = _leading_names(_after(tokens, i)) if token.key == "distinct" else set()
        if len(noun) > 1 and noun in vocabulary.nouns and is_plural(tokens[i + len(noun)].text.lower()):
            yield tokens[i + 1]


def _misowned_values(tokens: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """`the cargo type Teak` and `the cargo type named Teak` name a type, and not a cargo."""
    for i, token in enumerate(tokens):
        columns = vocabulary.compared.get(token.key) if token.kind == "literal" else None
        if not columns or not all(column.source and column.source.name for column in columns):
            continue
        noun = _noun_named(tokens[max(0, i - _REACH) : i])
        own = set().union(
            *(vocabulary.of_table(c.source) | vocabulary.columns.get(c, set()) for c in columns)
        )
        said = [keys for keys in vocabulary.nouns if noun and noun[0] in keys and keys <= set(noun)]
        is_named = any(t.key in LABELS for t in tokens[max(0, i - 2) : i])
        if (said and not max(said, key=len) <= own) or (is_named and noun and own.isdisjoint(noun)):
            yield token


def _misequated_values(tokens: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """In `whose port is Peru`, the noun must be the column that is compared, or a row that it names."""
    for noun, verb, value in zip(tokens, tokens[1:], tokens[2:], strict=False):
        columns = vocabulary.compared.get(value.key, ())
        if noun.kind == "name" and verb.key in BE and value.kind == "literal":
            names = [(vocabulary.columns.get(c, set()), vocabulary.of_table(c.source)) for c in columns]
            own = {key for column, table in names for key in (column | table if column & LABELS else column)}
            yield from [value] if own and noun.key not in own and not value.is_result else []


def _noun_named(before: list[Token]) -> list[str]:
    """The keys, last first, of the noun that a value after these words is given as the name of."""
    words = [token for token in reversed(before) if token.kind != "idle"]
    if words and words[0].key in LABELS:
        words = words[2:] if [t.key for t in words[1:2]] in (["with"], ["whose"]) else words[1:]
    return [token.key for token in leading_noun(words)]


def _loose_names(
    tokens: list[Token], standards: Sequence[list[Token]], vocabulary: Vocabulary
) -> Iterator[Token]:
    """A name that ends a phrase stands for a thing. The `cargo` of `cargo ships` must not."""
    own: Counter[str] = Counter()
    modifiers = set()
    for standard in standards:
        own |= _heads(standard, vocabulary)
        for one, other in pairwise(standard):
            is_owner = one.key in vocabulary.tables or other.key in LABELS | {ID}
            if (one.key, other.key) in vocabulary.compounds or (other.kind == "name" and not is_owner):
                modifiers.add(one.key)
    for key, count in _heads(tokens, vocabulary).items():
        if count > max(own[key], key not in modifiers):
            yield next(token for token in reversed(tokens) if token.key == key)


def _heads(tokens: list[Token], vocabulary: Vocabulary) -> Counter[str]:
    """The first word of a table's name counts as one unless the second follows it."""
    firsts = {first for first, _ in vocabulary.compounds}
    heads: Counter[str] = Counter()
    for one, other in pairwise([*tokens, Token("", "link", "")]):
        if one.kind == "name" and one.key in firsts:
            heads[one.key] += (one.key, other.key) not in vocabulary.compounds
        elif one.kind == "name":
            heads[one.key] += other.kind != "name" and other.key not in ("'s", *LISTING)
    return heads


def _misnamed_rows(
    tokens: list[Token], pairs: set[tuple[str, str]], vocabulary: Vocabulary
) -> Iterator[Token]:
    """`the port Peru` is a port of that name, and not one in Peru."""
    for one, other in pairwise(tokens):
        if one.key in vocabulary.tables and (one.key, other.key) not in pairs:
            names = [
                vocabulary.columns.get(column, set()) for column in vocabulary.compared.get(other.key, ())
            ]
            if names and not set().union(*names) & {*LABELS, ID, one.key}:
                yield other


def _fused_tables(
    tokens: list[Token], pairs: set[tuple[str, str]], vocabulary: Vocabulary
) -> Iterator[Token]:
    """`the ship port` is a port, and `ships whose port` are ships."""
    names = (*vocabulary.nouns, *vocabulary.columns.values())
    for one, other in pairwise(tokens):
        keys = {one.key, other.key}
        is_new = (one.key, other.key) not in pairs and not any(keys <= name for name in names)
        if (
            is_new
            and {(one.key, "whose"), (one.key, "with")} & pairs
            and {one.key} in vocabulary.nouns
            and {other.key} in vocabulary.nouns
        ):
            yield other
