"""Reads a rule file into a grammar. The format is described in docs/language-packs.md."""

import logging
import re
from collections.abc import Callable, Iterator
from itertools import product

from otherwords.answers.variation import read_words
from otherwords.answers.variation.edits import WORD
from otherwords.answers.variation.grammar import Grammar, Note, Variety, suggestion
from otherwords.answers.variation.patterns import is_tag
from otherwords.answers.variation.rules import Condition, Output, Rule, parse_step
from otherwords.answers.variation.sentence import Sentence
from otherwords.answers.variation.statements import Statement, read_statements
from otherwords.answers.variation.substitutions import (
    DEFAULT_PRIOR,
    FORMAT_VERSION,
    parse_prior,
    parse_substitution,
)
from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.text.languages import base_language, language_tag

_CLAUSE = re.compile(r"(?:^|\s)(if|unless|except|>)(?=\s|$)")
_OUTPUT = re.compile(r"(.*?)(?:\s+(\d*[.,]\d+|1))?(?:\s+\(([\w-]+)\))?")

log = logging.getLogger(__name__)


def read_rule_file(grammar: Grammar, path: StrPath, *, authored: bool) -> None:
    grammar.authored = authored
    for statement in read_statements(path):
        with statement.blame():
            if statement.keyword not in _READERS:
                hint = suggestion(statement.keyword, sorted(_READERS))
                raise InputError(
                    f"{statement.keyword!r} starts no statement. {hint} Indent a line that goes on."
                )
            _READERS[statement.keyword](grammar, statement)


def _version(_: Grammar, statement: Statement) -> None:
    if statement.text != str(FORMAT_VERSION):
        raise InputError(
            f"has format version {statement.text}; this release reads {FORMAT_VERSION}. Upgrade otherwords."
        )


def _language(grammar: Grammar, statement: Statement) -> None:
    if base_language(statement.text) != grammar.language:
        raise InputError(
            f"has rules for {statement.text}, not {grammar.language}. Pass --to {statement.text}."
        )


def _kind(grammar: Grammar, statement: Statement) -> None:
    name, description = statement.halves(":", "slang: Informal words")
    grammar.kinds[name] = description


def _variety(grammar: Grammar, statement: Statement) -> None:
    head, _, lemmas = statement.text.partition(":")
    name, _, share = head.strip().partition(" ")
    tag = language_tag(name)
    variety = grammar.varieties.setdefault(tag, Variety(tag, 1.0))
    variety.share = parse_prior(share) if share else variety.share
    variety.lemmas.update(lemma.replace("_", " ") for lemma in lemmas.lower().split())


def _sign(grammar: Grammar, statement: Statement) -> None:
    name, pattern = statement.halves(":", "pt-PT: estar a INF")
    grammar.variety(name).signs.append(grammar.patterns.pattern(f"[{pattern}]"))


def _prompt(grammar: Grammar, statement: Statement) -> None:
    action, entries = statement.halves(":", "stems: bought = buy, *ies = *y")
    tables = {"stems": grammar.prompt_forms.stems, "splits": grammar.prompt_forms.splits}
    for entry in entries.split(","):
        forms, _, results = entry.partition("=")
        if action not in tables or not results.strip():
            raise InputError(f"cannot read {entry.strip()!r}. Write it like: prompt stems: bought = buy")
        for form in forms.split():
            tables[action].setdefault(form, []).extend(results.split())
        grammar.labels.update(filter(is_tag, results.split()))


def _define(grammar: Grammar, statement: Statement) -> None:
    grammar.patterns.define(*statement.halves("=", "PHRASE = DET? NOUN ADJ*"))


def _never(grammar: Grammar, statement: Statement) -> None:
    tests = [grammar.patterns.test(test) for test in grammar.for_target(statement.text).split()]
    if len(tests) == 2:
        grammar.joins.bans.append((tests[0], tests[1]))
    elif tests or not statement.text:
        raise InputError("`never` takes two neighbours. Write it like: never PREP END")


def _condition(grammar: Grammar, text: str) -> tuple[Condition, list[str]]:
    """A pattern with its clauses, and the outputs that follow it."""
    pattern, *rest = _CLAUSE.split(text)
    condition, outputs = Condition(grammar.patterns.pattern(pattern)), []
    if not condition.pattern.groups:
        raise InputError("this pattern has no [group]. Put brackets round the words that it is about.")
    for keyword, clause in zip(rest[::2], rest[1::2], strict=True):
        if keyword == ">":
            outputs.append(clause.strip())
        else:
            condition.clauses.setdefault(keyword, []).append(grammar.patterns.pattern(clause))
    return condition, outputs


def _read(grammar: Grammar, statement: Statement) -> None:
    condition, _ = _condition(grammar, statement.text)
    tests = [list(group.tests()) for group in condition.pattern.groups]

    def narrow(sentence: Sentence, groups: list[range]) -> None:
        for cells, group_tests in zip(groups, tests, strict=True):
            for cell in cells:
                sentence.narrow(cell, group_tests)

    grammar.reads.append(Note(condition, narrow))


def _add_note(grammar: Grammar, text: str, apply: Callable[[Sentence, list[int]], None]) -> None:
    def apply_to_cells(sentence: Sentence, groups: list[range]) -> None:
        apply(sentence, [cell for cells in groups for cell in cells])

    grammar.notes.append(Note(_condition(grammar, text)[0], apply_to_cells))


def _mark(grammar: Grammar, statement: Statement) -> None:
    names, text = statement.halves(":", "SUBJECT: START [NOUN]")
    tags = re.split(r"[.|\s]+", names)
    if not all(map(is_tag, tags)):
        raise InputError(f"{names!r} is not in capitals. Write marks like SUBJECT.")
    values = grammar.morphology.values(tags)
    labels = [tag for tag in tags if tag not in grammar.morphology.feature_of]
    grammar.labels.update(labels)

    def mark(sentence: Sentence, cells: list[int]) -> None:
        for cell in cells:
            sentence.assume(cell, values)
            for label in labels:
                sentence.label(cell, label)

    _add_note(grammar, text, mark)


def _features(grammar: Grammar, statement: Statement, *extra: str) -> tuple[list[str], str]:
    names, text = statement.halves(":", "gender: [DET] [NOUN]")
    known = [*dict.fromkeys(grammar.morphology.feature_of.values()), *extra]
    for name in names.split():
        if name not in known:
            raise InputError(f"{name!r} is not a feature. {suggestion(name, known)}")
    return names.split(), text


def _agree(grammar: Grammar, statement: Statement) -> None:
    features, text = _features(grammar, statement)
    _add_note(
        grammar, text, lambda sentence, cells: sentence.agree(cells, features) if len(cells) > 1 else None
    )


def _fix(grammar: Grammar, statement: Statement) -> None:
    features, text = _features(grammar, statement, WORD)

    def fix(sentence: Sentence, cells: list[int]) -> None:
        sentence.fixed.update((cell, feature) for cell in cells for feature in features)

    _add_note(grammar, text, fix)


def _rule(grammar: Grammar, statement: Statement) -> None:
    name, text = statement.halves(":", "phrasing.again: [de novo] > novamente")
    kind = grammar.check_kind(name.partition(".")[0])
    if name in grammar.rules:
        raise InputError(f"there is already a rule {name}. Give this one another name.")
    condition, texts = _condition(grammar, text)
    if not texts or not all(texts):
        raise InputError("this rule lacks an output. Add `> new words`, or `> -` to leave the groups out.")
    outputs = [
        _output(grammar, name, output, condition, first=not index) for index, output in enumerate(texts)
    ]
    grammar.rules[name] = Rule(kind, condition, outputs, grammar.authored)


def _output(grammar: Grammar, name: str, text: str, condition: Condition, *, first: bool) -> Output:
    match = _OUTPUT.fullmatch(text)
    assert match is not None
    items = [] if match[1] == "-" else match[1].split()
    steps = [parse_step(item, len(condition.pattern.groups), grammar.morphology) for item in items]
    prior = parse_prior(match[2]) if match[2] else DEFAULT_PRIOR
    variety = grammar.variety(match[3]).tag if match[3] else ""
    return Output(name if first else f"{name}>{' '.join(items)}", steps, prior, variety)


def _swap(grammar: Grammar, statement: Statement) -> None:
    swap = parse_substitution(statement.text)
    grammar.check_kind(swap.kind)
    if grammar.authored and any(word[-1] in ".,;:!?" for word in swap.before.split()):
        raise InputError("a swap matches words only. Leave the punctuation out.")
    grammar.substitutions.add(swap, grammar.authored)


def _trust(grammar: Grammar, statement: Statement) -> None:
    for name in _rule_names(grammar, statement):
        narrower = [earlier for earlier in grammar.trusted if earlier.partition(">")[0] == name]
        grammar.trusted.update(dict.fromkeys([name, *narrower], statement.keyword == "trust"))


def _disable(grammar: Grammar, statement: Statement) -> None:
    grammar.disabled.update(_rule_names(grammar, statement))


def _rule_names(grammar: Grammar, statement: Statement) -> Iterator[str]:
    names = grammar.for_target(statement.text)
    for name in map(str.strip, names.split(",") if names or not statement.text else ()):
        if ":" not in name and name not in grammar.rules:
            raise InputError(f"there is no rule {name!r}. {suggestion(name, list(grammar.rules))}")
        yield _synonym_name(grammar, statement, name) if ":" in name and grammar.authored else name


def _synonym_name(grammar: Grammar, statement: Statement, written: str) -> str:
    """Authors copy names from the `why` column, which has `synonym: tenho → possuo` for `ter>possuir`."""
    kind, _, swap = written.lower().partition(":")
    sides = [" ".join(side.split()) for side in re.split("->|[>→]", swap)]
    lemmas = [[side, *(r.lexeme.lemma for r in grammar.morphology.known(side))] for side in sides[:2]]
    for words in product(*lemmas):
        if (name := f"{kind.strip()}:{'>'.join(words)}") in grammar.thesaurus.names:
            return name
    if kind == "synonym":  # it may yet be declared further on
        problem = f"no synonym is named {written!r}. Write it like synonym:carro>veículo"
        log.warning("%s", InputError(problem, statement.path, statement.line))
    return written


_READERS: dict[str, Callable[[Grammar, Statement], None]] = {
    "agree": _agree,
    "class": read_words.read_class,
    "define": _define,
    "disable": _disable,
    "feature": read_words.read_feature,
    "fix": _fix,
    "guess": read_words.read_guess,
    "join": read_words.read_join,
    "kind": _kind,
    "language": _language,
    "mark": _mark,
    "never": _never,
    "paradigm": read_words.read_paradigm,
    "parts": read_words.read_parts,
    "prompt": _prompt,
    "read": _read,
    "review": _trust,
    "rule": _rule,
    "sets": read_words.read_synonyms,
    "sign": _sign,
    "swap": _swap,
    "trust": _trust,
    "variety": _variety,
    "version": _version,
    "whole": read_words.read_whole,
    "words": read_words.read_words,
}
