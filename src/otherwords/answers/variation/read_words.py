"""Reads the statements that declare words: features, paradigms, word lists, joins and synonyms."""

import re

from otherwords.answers.variation.forms import UNINFLECTED, Lexeme, Paradigm, Slot, Values
from otherwords.answers.variation.grammar import Grammar, suggestion
from otherwords.answers.variation.joins import Join
from otherwords.answers.variation.patterns import is_tag
from otherwords.answers.variation.statements import Statement
from otherwords.answers.variation.substitutions import DEFAULT_PRIOR
from otherwords.answers.variation.synonyms import AGREEING, Member, SynonymSet
from otherwords.errors import InputError

_PARADIGM = re.compile(r"(\w+) +-(\S*)((?: +[A-Z][A-Z0-9.]*)?)(?: +for +(.+))?")
_WORD_TYPE = re.compile(r"([A-Z][A-Z0-9.]*)(?: +by +(\w+))?")
_SYNONYMS = re.compile(r"(\w+)(?: +([A-Z][A-Z0-9.]*)(?: +by +(\w+))?)?(?: +when +(\S+))?")
_ENTRY = re.compile(r"([^:{]*)(?:\{(.*)\b_\b(.*)\})?\s*:(.+)")
_MEMBER = re.compile(r"(.+?)\s*(\?{0,3}|<)\s*(?:\(([\w-]+)\))?")
_JOIN = re.compile(r"(\*?)([^\s.]+)(?:\.(\S+))? +\+ +([^\s.]+)(?:\.(\S+))? += +\*?(\S+)")
_PRIORS = {"": 0.88, "?": 0.72, "??": 0.48, "???": 0.22, "<": 0.0}
_LONGEST_SET = 3_000
_INHERIT, _NO_FORM, _NO_ENDING = ".", "x", "0"


def _tags(grammar: Grammar, text: str) -> list[str]:
    tags = re.split(r"[.\s]+", text.strip())
    if not all(map(is_tag, tags)):
        raise InputError(f"{text!r} has a tag that is not in capitals. Write tags like NOUN.")
    grammar.labels.update(tag for tag in tags if tag not in grammar.morphology.feature_of)
    return tags


def _values(grammar: Grammar, text: str) -> Values:
    tags = [tag for tag in re.split(r"[.|\s]", text) if tag]
    for tag in tags:
        if tag not in grammar.morphology.feature_of:
            raise InputError(
                f"{tag!r} is not a value. {suggestion(tag, list(grammar.morphology.feature_of))}"
            )
    return grammar.morphology.values(tags)


def _word_tags(grammar: Grammar, text: str) -> list[str]:
    part = text.partition(".")[0]
    if part not in grammar.morphology.parts:
        raise InputError(f"{part} is not in a `parts` line. {suggestion(part, grammar.morphology.parts)}")
    return _tags(grammar, text)


def read_feature(grammar: Grammar, statement: Statement) -> None:
    name, values = statement.halves(":", "number: SG PL")
    grammar.morphology.feature_of.update(dict.fromkeys(_tags(grammar, values), name))


def read_parts(grammar: Grammar, statement: Statement) -> None:
    grammar.morphology.parts += _tags(grammar, statement.text)


def read_class(grammar: Grammar, statement: Statement) -> None:
    name, lemmas = statement.halves(":", "MOTION: go come")
    tags = _tags(grammar, name)
    for lemma in lemmas.lower().split():
        grammar.morphology.classes[lemma].update(tags)


def read_paradigm(grammar: Grammar, statement: Statement) -> None:
    head, _, inline = statement.head.partition(":")
    match = _PARADIGM.fullmatch(head.strip())
    if match is None:
        raise InputError("cannot read this paradigm. Start it like: paradigm verb -ar")
    family, ending, lemmas = match[1], match[2], (match[4] or "").split()
    if strays := [lemma for lemma in lemmas if not lemma.endswith(ending)]:
        raise InputError(f"{strays[0]!r} does not end in -{ending}. Give it a paradigm of its own.")
    paradigm = _inherit(grammar.morphology.regular_paradigm(family, ending), ending)
    paradigm.values = {**paradigm.values, **_values(grammar, match[3])}
    columns: list[Values] = [{}]
    for line, text in [(statement.line, f":{inline}")] * bool(inline) + statement.body:
        with statement.blame(line):
            if text.startswith("columns "):
                columns = [_values(grammar, column) for column in text.split()[1:]]
            elif row := grammar.for_target(text):
                _read_row(grammar, paradigm, row, columns)
    grammar.morphology.add_paradigm(family, paradigm, lemmas)


def _inherit(parent: Paradigm | None, ending: str) -> Paradigm:
    if parent is None:
        return Paradigm(ending)
    lead = ending.removesuffix(parent.ending)
    rows = {
        name: [Slot(values, tuple([lead + end for end in endings])) for values, endings in row]
        for name, row in parent.rows.items()
    }
    return Paradigm(ending, parent.values, rows)


def _read_row(grammar: Grammar, paradigm: Paradigm, text: str, columns: list[Values]) -> None:
    name, _, cells = text.rpartition(":")
    row = paradigm.rows.get(name) or [Slot({**_values(grammar, name), **column}, ()) for column in columns]
    if len(cells.split()) != len(row):
        raise InputError(
            f"this row has {len(cells.split())} endings. Give one for each of {len(row)} columns."
        )
    paradigm.rows[name] = [
        slot if cell == _INHERIT else Slot(slot.values, _endings(cell))
        for slot, cell in zip(row, cells.split(), strict=True)
    ]


def _endings(cell: str) -> tuple[str, ...]:
    return () if cell == _NO_FORM else tuple("" if end == _NO_ENDING else end for end in cell.split("/"))


def read_words(grammar: Grammar, statement: Statement) -> None:
    head, lemmas = statement.halves(":", "NOUN.F by thing: noite tarde")
    match = _WORD_TYPE.fullmatch(head)
    if match is None:
        raise InputError(f"cannot read {head!r}. Give tags and a family of paradigms: NOUN.F by thing")
    tags = _word_tags(grammar, match[1])
    for lemma in lemmas.lower().split():
        grammar.morphology.add_word(lemma, tags, match[2])


def read_guess(grammar: Grammar, statement: Statement) -> None:
    head, _, endings = statement.text.partition(":")
    part, _, family = (text.strip() for text in head.partition(" by "))
    for ending in endings.split() or ["-"]:
        paradigm = grammar.morphology.regular_paradigm(family, ending[1:]) if family else UNINFLECTED
        if paradigm is None:
            raise InputError(f"there is no `paradigm {family} {ending}`. Declare it first.")
        grammar.morphology.guesses.append((_word_tags(grammar, part)[0], paradigm))


def read_join(grammar: Grammar, statement: Statement) -> None:
    for text in filter(None, grammar.for_target(statement.text).split(",")):
        match = _JOIN.fullmatch(text.strip())
        if match is None:
            raise InputError(f"cannot read {text.strip()!r}. Write a join like: de + o.DET = do")
        left_test, right_test = (grammar.patterns.test(test) if test else None for test in match.group(3, 5))
        grammar.joins.add(Join(match[2], match[4], match[6], bool(match[1]), left_test, right_test))


def read_whole(grammar: Grammar, statement: Statement) -> None:
    forms, test = statement.halves(" before ", "nos before VERB")
    grammar.joins.whole.update(dict.fromkeys(forms.lower().split(), grammar.patterns.test(test)))


def read_synonyms(grammar: Grammar, statement: Statement) -> None:
    match = _SYNONYMS.fullmatch(statement.head)
    if match is None:
        raise InputError("cannot read this heading. Write it like: sets synonym NOUN by thing")
    if not statement.body:
        raise InputError("no sets follow this heading. Indent each one below it.")
    kind, family = grammar.check_kind(match[1]), match[3]
    tags = _word_tags(grammar, match[2]) if match[2] else []
    test = grammar.patterns.test(match[4]) if match[4] else None
    for line, text in statement.body:
        with statement.blame(line):
            if len(text) > _LONGEST_SET:
                raise InputError(f"this set has over {_LONGEST_SET:,} characters. Split it, or shorten it.")
            entry = _ENTRY.fullmatch(text)
            if entry is None or "," not in entry[4]:
                raise InputError("cannot read this set. Write it like: car|automobile: carro, automóvel")
            phrases = [cue.strip() for cue in entry[1].lower().split("|") if cue.strip() not in ("", "*")]
            cues = [phrase.split() for phrase in phrases if phrase[0] != "!"]
            vetoes = [phrase[1:].split() for phrase in phrases if phrase[0] == "!"]
            before, after = (
                grammar.patterns.pattern(side) if side and side.strip() else None
                for side in entry.group(2, 3)
            )
            members = [_member(grammar, member.strip(), tags, family) for member in entry[4].split(",")]
            grammar.thesaurus.add(
                SynonymSet(kind, test, cues, vetoes, (before, after), members, grammar.authored)
            )


def _member(grammar: Grammar, text: str, tags: list[str], family: str | None) -> Member:
    match = _MEMBER.fullmatch(text)
    words = match[1].split() if match else []
    head = next((index for index, word in enumerate(words) if word[0] != AGREEING), None)
    if match is None or head is None or AGREEING in words:
        raise InputError("a member of this set is empty. Remove the spare comma or +.")
    lemma = words[head].lower()
    lexeme = grammar.morphology.add_word(lemma, tags, family) if tags else Lexeme(lemma, "", UNINFLECTED, {})
    own = (variety.tag for variety in grammar.varieties.values() if match[1].lower() in variety.lemmas)
    variety = grammar.variety(match[3]).tag if match[3] else next(own, "")
    prior = DEFAULT_PRIOR if grammar.authored and not match[2] else _PRIORS[match[2]]
    return Member(words, head, lexeme, prior, variety)
