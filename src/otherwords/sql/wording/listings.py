"""A SELECT that lists rows: no grouping and no aggregates."""

from __future__ import annotations

from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Column, Literal, Node
from otherwords.sql.wording import aggregates, cues, ordering, outputs, rows
from otherwords.sql.wording.english import bare, listed, n_words, spaced
from otherwords.sql.wording.names import is_person
from otherwords.sql.wording.stage import Phrase, Stage

_NAMED_FIRST = ("department", "genre", "category", "branch", "project", "course", "club", "party", "team")


def listing(stage: Stage, *, single: bool | None, is_step: bool) -> Phrase:
    """`single` says whether there is one row, if that is known."""
    select = stage.select
    found = rows.describe(stage, _subject(stage))
    items = outputs.items(stage, select.outputs, keep_aliases=is_step)
    phrase = Phrase("", outputs.are_plural(items), labels=[item.label for item in items])
    if not select.sources:
        phrase.text = spaced(listed([item.text for item in items]), found.modifiers.one)
        phrase.remarks = ordering.remarks(stage, select)
        return phrase
    # `the 3 customers with ...` would be wrong if one customer could fill several rows.
    is_countable = select.limit == Literal(1) or _has_one_row_each(stage)
    may_repeat = select.distinct and not (single and select.limit == Literal(1) and not select.offset)
    top = None if may_repeat or not is_countable else ordering.top(stage, is_row=True)
    phrase.remarks = [*found.remarks, *(top.remarks if top else ordering.remarks(stage, select))]
    phrase.none = found.text() * ordering.keeps_some(select)
    if top:
        _say_top(stage, phrase, items, found, top)
    elif select.distinct and all(item.is_name for item in items):
        _say_distinct(stage, phrase, items, found, bool(single) and not ordering.is_cut(select))
    else:
        is_one = rows.is_one_row(stage) if single is None else single
        _say_all(stage, phrase, items, found, select.distinct or ordering.is_cut(select) or not is_one)
    return phrase


def _subject(stage: Stage) -> Source | None:
    """The source that the outputs belong to; or the join's grain, where only that is true."""
    select, joins = stage.select, stage.joins
    padded = [source for source in (*joins.optional, *joins.absent) if source.join == "left"]
    shown = [source for source in stage.sources_of(*select.outputs) if source not in padded]
    first = shown[0] if shown else stage.grain or stage.subject
    grain = joins.grain(first)
    if grain is None or first is None or grain in shown:
        return grain or first

    def has_many(*nodes: Node) -> bool:
        return any(not joins.is_single(first, source) for source in stage.sources_of(*nodes))

    # What is shown or ranked comes from the very row that passes the filter, not from any related one.
    is_tied = has_many(*joins.conditions) and has_many(*select.outputs, *select.order)
    is_top = select.order and select.limit not in (None, Literal(1)) and not select.distinct
    return grain if is_tied or is_top else first


def _has_one_row_each(stage: Stage) -> bool:
    return len(stage.nouns) == 1 or stage.joins.grain(stage.subject) is stage.subject


def _say_top(
    stage: Stage, phrase: Phrase, items: list[outputs.Item], found: rows.Rows, top: ordering.Top
) -> None:
    many, first = top.is_plural, stage.select.order[0]
    phrase.is_list, phrase.is_top = many, True
    if [item.term for item in items] == [first.term] and items[0].is_name:
        which = spaced(top.number, ordering.extreme_word(stage, first.term, first.descending))
        phrase.text = f"the {which} {bare(outputs.named(stage, items, many))} of the {found.text()}"
        phrase.is_plural = outputs.are_plural(items, many)
        return
    # `the city in Peru with the most parks` is clear, but `the city with a port with the most parks` is not.
    is_clear = not top.after or {"with", "whose", "that", "who", "where", "of"}.isdisjoint(
        found.modifiers.one.split()
    )
    owners = spaced(
        top.number, top.before, found.text(many) if is_clear else found.noun.form(many), top.after
    )
    phrase.scope = "" if is_clear else f"among those {found.modifiers.many}"
    if all(item.is_name for item in items):
        phrase.text = _columns_of(stage, phrase, items, f"the {owners}", many)
        phrase.owner = f"the {owners}" * (not many and _is_own(stage, items[0]))
    else:
        phrase.text = f"{outputs.named(stage, items)} for the {owners}"


def _say_distinct(
    stage: Stage, phrase: Phrase, items: list[outputs.Item], found: rows.Rows, single: bool
) -> None:
    owners = spaced(rows.article(stage, found), found.text())
    if single and len(items) == 1:
        phrase.text = f"the {items[0].label} of {owners}"
        phrase.is_plural = outputs.are_plural(items)
        return
    asked = spaced(aggregates.different_word(stage), bare(outputs.named(stage, items, many=True)))
    if len(items) > 1 and not outputs.is_full_name(items[0].label, items[-1].label):
        asked = f"{aggregates.different_word(stage)} combinations of {bare(outputs.named(stage, items))}"
    phrase.text, phrase.partial = f"the {asked} of {owners}", f"some {asked} of the {found.text()}"
    phrase.is_plural = phrase.is_list = True
    phrase.is_in_order = False


def _say_all(stage: Stage, phrase: Phrase, items: list[outputs.Item], found: rows.Rows, many: bool) -> None:
    phrase.is_list = many
    if not all(item.is_name for item in items):
        asked = outputs.named(stage, items)
        is_each = many and _has_one_row_each(stage)
        phrase.text = f"{asked} for {'each' if is_each else 'the'} {found.text(many and not is_each)}"
        phrase.partial = f"{asked} for some {found.text()}"
        phrase.remarks[:0] = ["without repeats"] * stage.select.distinct
        return
    owners = spaced(rows.article(stage, found), found.text()) if many else _the_one(stage, found, items)
    phrase.owner = owners * (not many and _is_own(stage, items[0]))
    some = spaced(stage.voice.pick("some", "some", "some of the"), found.text()) if many else ""
    phrase.partial = some and _columns_of(stage, phrase, items, some, many)
    phrase.text = _columns_of(stage, phrase, items, owners, many)
    if all(_is_own(stage, item) for item in items) and not ordering.is_cut(stage.select):
        phrase.asked, phrase.owners = bare(outputs.named(stage, items, many=True)), found.text()
        if many and found.is_whole and _is_compound(stage, items):
            compound = f"{found.noun.one} {phrase.asked}"
            phrase.text, phrase.partial = f"the {compound}", f"some {compound}"


def _the_one(stage: Stage, found: rows.Rows, items: list[outputs.Item]) -> str:
    """`the singer named Ada Byron`, or just `Ada Byron`."""
    name, noun = found.proper_name, found.noun.one
    if not name or any(item.label in ("name", "title", noun) for item in items):
        return f"the {found.text(False)}"
    written = stage.voice.plain(name)
    is_echo, is_proper = noun in written.lower().split(), written[:1].isupper()
    forms = (
        ["the {full}"] + ["{name}"] * is_proper + ["the {noun} {name}"] * (not is_echo and noun != "person")
    )
    forms += ["the {name} {noun}"] * (is_proper and not is_echo and noun in _NAMED_FIRST)
    kind = "echo" if is_echo else "person" if is_person(noun) else "thing"
    form = stage.voice.pick(f"named {kind}", *forms, cues=[cues.length("literal", written)])
    return form.format(full=found.text(False), name=name, noun=noun)


def _is_own(stage: Stage, item: outputs.Item) -> bool:
    is_step = stage.subject is not None and stage.subject.step is not None
    return is_step or (isinstance(item.term, Column) and item.term.source in (stage.subject, None))


def _is_compound(stage: Stage, items: list[outputs.Item]) -> bool:
    """Whether to say `the singer names`, and not `the names of the singers`."""
    noun, first = stage.head(stage.subject).one, items[0]
    if not isinstance(first.term, Column) or first.term.key == "*" or noun in first.label or '"' in noun:
        return False
    is_named = stage.name(first.term).startswith(f"{noun} ")
    is_short = len(items) == 1 and n_words(noun, first.label) == 2
    return (is_named or is_short) and stage.voice.prefers(
        f"compound {'named' if is_named else 'made'}", cues.of_name(first.label)
    )


def _columns_of(stage: Stage, phrase: Phrase, items: list[outputs.Item], owners: str, many: bool) -> str:
    own = [item for item in items if _is_own(stage, item)]
    others = [item for item in items if item not in own]
    phrase.is_plural = outputs.are_plural(items, many)
    subject, sources = stage.subject, stage.sources_of(*(item.term for item in others))
    is_flat = subject and all(stage.joins.is_single(subject, source) for source in sources)
    is_flat = is_flat and not any(item.label.endswith("details") for item in items)
    if own and others and not (is_flat and stage.voice.prefers("one list of columns")):
        phrase.is_plural, phrase.is_in_order = outputs.are_plural(own, many), False
        extra = f"{'their' if many else 'the'} {bare(outputs.named(stage, others, many))}"
        return f"{outputs.named(stage, own, many)} of {owners}, along with {extra}"
    if len(items) == len(own) == 1 and own[0].label == stage.noun(stage.subject).one:
        return owners if owners.startswith(("the ", "all ", "some ")) else f"the {owners}"
    if len(items) == len(own) == 1 and own[0].label == "details" and getattr(own[0].term, "key", "") == "*":
        form = stage.voice.pick(
            "every column", "the details of", "the information about", "all the information for"
        )
        phrase.is_plural = form.endswith("of")
        return f"{form} {owners}"
    link = stage.voice.pick("owner link", "of", "for", cues=cues.of_name(items[-1].label))
    return f"{outputs.named(stage, items, many)} {link} {owners}"
