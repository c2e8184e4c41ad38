"""A SELECT with GROUP BY."""

from __future__ import annotations

from otherwords.sql.meaning.terms import Aggregate, Column, aggregates_in
from otherwords.sql.wording import aggregates, conditions, group_keys, ordering, outputs, rows, totals
from otherwords.sql.wording.english import bare, enumerated, n_words, spaced
from otherwords.sql.wording.names import Noun
from otherwords.sql.wording.stage import Phrase, Stage
from otherwords.sql.wording.voice import Section

_LONG_HAVING = 25
_SHORT_FILTER = 7


class Grouped:
    """The parts of a grouped query, and the ways to put them together."""

    def __init__(self, stage: Stage, *, single: bool | None, is_step: bool):
        select = stage.select
        self.stage, self.entity = stage, group_keys.entity(stage)
        if self.entity:
            group_keys.see_through_junction(stage, self.entity)
        nodes = (*select.outputs, *select.having, *select.order)
        self.measures = list(dict.fromkeys(term for node in nodes for term in aggregates_in(node)))
        owner = self.entity or next(iter(stage.sources_of(*select.group)), stage.subject)
        self.rows = rows.describe(stage, totals.measured(stage, self.measures) if self.measures else owner)
        self.items = outputs.items(stage, select.outputs, keep_aliases=is_step)
        if self.entity and not is_step:
            self.items = [group_keys.of_entity(stage, item, self.entity) for item in self.items]
        self.keys = [item for item in self.items if not self.entity and group_keys.is_key(stage, item.term)]
        self.others = [item for item in self.items if item not in self.keys]
        self.noun = stage.head(self.entity) if self.entity else group_keys.noun(stage, self.keys)
        self.having = _having(stage, self.noun.one)
        self.top = None if select.groupings or select.distinct else ordering.top(stage, is_row=False)
        self.many = self.top.is_plural if self.top else not (single and select.having and not select.limit)
        self.is_filter_said = self._take_in_filter()

    def _take_in_filter(self) -> bool:
        """`artists with 2 songs from 1990`: the filter of the rows can follow their one mention."""
        noun, modifiers = self.rows.noun, self.rows.modifiers
        if (
            self.entity is self.stage.subject
            and self.entity
            and not (self.measures or self.top or self.having.many)
        ):
            self.having = modifiers
            return True
        is_ranked_by_rows = self.top and self.top.after.endswith(f" {noun.many}") and not self.having.many
        if self.top and is_ranked_by_rows and len(self.measures) == 1 and modifiers.many:
            self.top = self.top._replace(after=f"{self.top.after} {modifiers.many}")
            return True
        if self.top or len(self.measures) != 1 or not modifiers.many or not self.having.many.endswith(noun):
            return False
        modifier = modifiers.form(not self.having.many.endswith(noun.one))
        self.having = Noun(f"{self.having.one} {modifier}", f"{self.having.many} {modifier}")
        return True

    def phrase(self) -> Phrase:
        stage, select, top = self.stage, self.stage.select, self.top
        phrase = Phrase(
            self._groups(), self.many, is_list=self.many, is_in_order=not self.keys, is_top=bool(top)
        )
        phrase.labels = [item.label for item in self.items]
        phrase.remarks = [f"out of those {self.having.many}"] if top and self.having.many else []
        phrase.remarks += [
            *self.rows.remarks,
            *aggregates.repeats(stage, self.measures),
            *group_keys.subtotals(stage),
            *["without repeats"] * select.distinct,
        ]
        phrase.remarks += top.remarks if top else ordering.remarks(stage, select)
        if ordering.keeps_some(select) and not select.groupings:
            among = f"among {self.rows.text()}" * (self.rows.is_filtered and not self.is_filter_said)
            phrase.none = (
                spaced(self.noun.many, self.having.many, among) if select.having else self.rows.text()
            )
        if not self.others:
            self._say_keys(phrase)
        elif all(item.is_name for item in self.others) and (self.entity or top) and not self.keys:
            self._say_attributes(phrase)
        elif top or not self.many:
            self._say_measures_of_some(phrase)
        else:
            self._say_measures_of_each(phrase)
        phrase.scope = "" if self.is_filter_said else self.rows.scope(spaced(phrase.text, self.having.many))
        is_idle = phrase.scope and not self.rows.is_filtered and not stage.outer
        if is_idle and self.measures and stage.voice.tersely("rows unsaid"):
            phrase.scope = ""
        return phrase

    def _groups(self, article: str = "the") -> str:
        noun, top = self.noun.form(self.many), self.top
        if not (top or self.many) and self.having.one.startswith(f"with {noun} "):
            return self.having.one.removeprefix("with ")  # `product ID 13`
        return (
            spaced(article, top.number, top.before, noun, top.after)
            if top
            else spaced(article, noun, self.having.form(self.many))
        )

    def _of_rows(self) -> str:
        self.is_filter_said = True
        is_said = not self.rows.scope(self.noun.one)
        is_said = is_said or rows.goes_without_saying(self.stage, self.rows, self.stage.select.group[0])
        return "" if is_said else f"of the {self.rows.text()}"

    def _say_keys(self, phrase: Phrase) -> None:
        select, top, key = self.stage.select, self.top, self.stage.select.group[0]
        if top is None:
            which = (
                spaced(aggregates.different_word(self.stage), self.noun.many, self._of_rows())
                if not select.having
                else ""
            )
            phrase.text, phrase.partial = (
                (f"the {which}", f"some {which}") if which else (phrase.text, self._groups("some"))
            )
            return
        is_name = self.noun.one.endswith(("name", "ID"))
        is_frequency = select.order[0].term == Aggregate("count", None) and not select.having and not is_name
        is_own = len(select.group) == 1 and isinstance(key, Column) and key.source is self.stage.grain
        if is_frequency and is_own and self.stage.voice.pick("most common", "yes", "no") == "yes":
            common = "most common" if select.order[0].descending else "least common"
            phrase.text = spaced("the", top.number, common, self.noun.form(self.many), self._of_rows())
        elif self.noun.one.endswith("name") and top.after.startswith(("with the ", "that has the ")):
            phrase.verb_phrase = f"has the {top.after.partition(' the ')[2]}"

    def _say_attributes(self, phrase: Phrase) -> None:
        asked = outputs.named(self.stage, self.others, self.many)
        phrase.text, phrase.is_plural = (
            f"{asked} of {self._groups()}",
            outputs.are_plural(self.others, self.many),
        )
        if not ordering.is_cut(self.stage.select):
            phrase.partial = f"{asked} of {self._groups('some')}"
            phrase.asked, phrase.owners = bare(asked), self._groups("")

    def _say_measures_of_some(self, phrase: Phrase) -> None:
        asked = outputs.named(self.stage, self.others)
        if not (self.top and self.keys):
            phrase.text, phrase.is_plural = f"{asked} for {self._groups()}", outputs.are_plural(self.others)
            rest = [item for item in self.others if self.top and item.term != self.stage.select.order[0].term]
            if (
                len(self.others) == 2
                and [item.label for item in rest] in (["name"], ["title"])
                and "(as " not in asked
            ):
                phrase.ranked = self._groups()
        elif [item.term for item in self.others] == [self.stage.select.order[0].term] and "(as " not in asked:
            phrase.ranked = phrase.text
            phrase.text += f", along with {'those figures' if self.many else 'that figure'}"
        elif len(self.others) == 1 and phrase.text.endswith(name := f'"{self.others[0].label}"'):
            asked = asked.removesuffix(f" (as {name})")
            phrase.ranked = phrase.text + (f" ({asked})" if asked != f"the {name}" else "")
            phrase.text = f"{phrase.ranked}, along with {'those figures' if self.many else 'that figure'}"
        else:
            phrase.text += f", along with {asked}{' for each' * self.many}"

    def _say_measures_of_each(self, phrase: Phrase) -> None:
        asked, last, found = outputs.named(self.stage, self.others), self.others[-1], self.rows
        is_measure = isinstance(last.term, Aggregate) and not self.having.many
        is_short = len(self.measures) == 1 and n_words(found.modifiers.many) <= _SHORT_FILTER
        if is_measure and is_short and asked.endswith(f"the number of {found.noun.many}"):
            asked, self.is_filter_said = spaced(asked, found.modifiers.many), True
        elif (
            is_measure
            and not found.is_filtered
            and asked.endswith(last.label)
            and not asked.endswith(self.stage.counted().many)
            and found.scope(f"{asked} {self.noun.one}")
        ):
            asked = f"{asked} of the {found.noun.many}"
        each = (
            self.stage.voice.pick("each", "for each", "per")
            if is_measure and len(self.others) == 1
            else "for each"
        )
        phrase.text = spaced(asked, each, self.noun.one, self.having.one)
        phrase.partial, phrase.is_plural = (
            f"{asked} for {self._groups('some')}",
            outputs.are_plural(self.others),
        )


def _having(stage: Stage, noun: str) -> Noun:
    found = conditions.predicates(stage, stage.select.having, None)
    one, many = (conditions.attached(stage, found, number, noun) for number in (False, True))
    if n_words(many) <= _LONG_HAVING:
        return Noun(one, many)
    stage.details.append(Section("group filter", enumerated([predicate.clause for predicate in found])))
    return Noun("that passes the group filter", "that pass the group filter")
