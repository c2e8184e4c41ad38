"""The glossary's verb phrases in every person and tense, as a course drills them. Tatoeba has few of some."""

import random
import re
from collections.abc import Iterator

import english
import portuguese
from substitution import Entry, Pair, read_glossary

_SUBJECTS = (
    *[("I", "eu", 0), ("you", "você", 1), ("he", "ele", 1), ("she", "ela", 1), ("we", "nós", 2)] * 3,
    *[("they", "eles", 3)] * 2,
    ("they", "elas", 3),
    ("my parents", "meus pais", 3),
    ("the women", "as mulheres", 3),
    ("the students", "os alunos", 3),
    ("our grandfather", "nosso avô", 1),
    ("the girl", "a menina", 1),
    ("her husband", "o marido dela", 1),
    ("their daughter", "a filha deles", 1),
)
_AUXILIARIES = {
    "estar": "estou está estamos estão", "estava": "estava estava estávamos estavam",
    "ir": "vou vai vamos vão",
    "ia": "ia ia íamos iam", "tem": "tenho tem temos têm", "tinha": "tinha tinha tínhamos tinham",
    "terá": "terei terá teremos terão", "teria": "teria teria teríamos teriam",
    "tivesse": "tivesse tivesse tivéssemos tivessem", "pode": "posso pode podemos podem",
    "poderia": "poderia poderia poderíamos poderiam", "deve": "devo deve devemos devem",
    "deveria": "deveria deveria deveríamos deveriam", "estará": "estarei estará estaremos estarão",
    "costumava": "costumava costumava costumávamos costumavam", "acabou": "acabei acabou acabamos acabaram",
}  # fmt: skip
# {s} is the subject, {x} the rest of the phrase, and the others are forms of the verb or of auxiliaries.
_PATTERNS = """\
{s} {present}{x}.|{s} {present}{x}.
{s} always {present}{x}.|{s} sempre {present}{x}.
{s} {do} not {base}{x}.|{s} não {present}{x}.
{do} {s} {base}{x}?|{s} {present}{x}?
{s} {be} {ing}{x}.|{s} {estar} {gerund}{x}.
why {be} {s} {ing}{x}?|por que {s} {estar} {gerund}{x}?
{s} {was} {ing}{x}.|{s} {estava} {gerund}{x}.
{s} will be {ing}{x}.|{s} {estará} {gerund}{x}.
{s} {past}{x} yesterday.|{s} {past}{x} ontem.
{s} did not {base}{x}.|{s} não {past}{x}.
when did {s} {base}{x}?|quando {s} {past}{x}?
{s} {have} {participle}{x}.|{s} {past}{x}.
{s} {have} already {participle}{x}.|{s} já {past}{x}.
{s} {have} not {participle}{x} yet.|{s} ainda não {past}{x}.
{have} {s} {participle}{x}?|{s} {past}{x}?
{s} {have} just {participle}{x}.|{s} {acabou} de {infinitive}{x}.
{s} {have} been {ing}{x}.|{s} {tem} {participle}{x}.
{s} had {participle}{x}.|{s} {tinha} {participle}{x}.
{s} had never {participle}{x}.|{s} nunca {tinha} {participle}{x}.
had {s} {participle}{x}?|{s} {tinha} {participle}{x}?
{s} will {base}{x}.|{s} {future}{x}.
{s} will not {base}{x}.|{s} não {ir} {infinitive}{x}.
will {s} {base}{x}?|{s} {ir} {infinitive}{x}?
{s} {be} going to {base}{x}.|{s} {ir} {infinitive}{x}.
{s} {was} going to {base}{x}.|{s} {ia} {infinitive}{x}.
{s} will have {participle}{x}.|{s} {terá} {participle}{x}.
{s} will not have {participle}{x} by tomorrow.|{s} não {terá} {participle}{x} até amanhã.
{s} would {base}{x}.|{s} {conditional}{x}.
{s} would not {base}{x}.|{s} não {conditional}{x}.
would {s} {base}{x}?|{s} {conditional}{x}?
{s} would have {participle}{x}.|{s} {teria} {participle}{x}.
{s} would not have {participle}{x}.|{s} não {teria} {participle}{x}.
what if {s} had {participle}{x}?|e se {s} {tivesse} {participle}{x}?
{s} used to {base}{x}.|{s} {costumava} {infinitive}{x}.
{s} cannot {base}{x}.|{s} não {pode} {infinitive}{x}.
{s} may {base}{x}.|{s} {pode} {infinitive}{x}.
{s} could have {participle}{x}.|{s} {poderia} ter {participle}{x}.
{s} must {base}{x}.|{s} {deve} {infinitive}{x}.
{s} must have {participle}{x}.|{s} {deve} ter {participle}{x}.
{s} should {base}{x}.|{s} {deveria} {infinitive}{x}.
{s} should have {participle}{x}.|{s} {deveria} ter {participle}{x}.
it is necessary that {s} {base}{x}.|é necessário que {s} {subjunctive}{x}.
please {base}{x}.|por favor, {imperative}{x}.
do not {base}{x}!|não {imperative}{x}!""".splitlines()
_CONTRACTIONS = (
    (r"\bwill not", "won't"),
    ("cannot", "can't"),
    (r"\b(do|does|did|is|are|has|have|would) not", r"\1n't"),
    (r"^(I|you|he|she|we|they) (?:wi(ll)|a(m|re)|i(s)|ha(ve))\b", r"\1'\2\3\4\5"),
)


def _english_words(entry: Entry, subject: str, person: int) -> dict[str, str]:
    verb, space, rest = entry.english.partition(" ")
    forms, third = english.verb_forms(verb), person == 1 and subject != "you"
    be = "am" if subject == "I" else "is" if third else "are"
    return forms | {
        "s": subject,
        "x": space + rest,
        "present": forms["s" if third else "base"],
        "do": "does" if third else "do",
        "have": "has" if third else "have",
        "be": be,
        "was": "were" if be == "are" else "was",
    }


def _portuguese_words(entry: Entry, subject: str, person: int) -> dict[str, str]:
    verb, space, rest = entry.portuguese.partition(" ")
    forms, who = portuguese.verb_forms(verb), portuguese.PERSONS[person]
    words = {
        tense: forms[f"{tense} {who}"]
        for tense in ("present", "past", "future", "conditional", "subjunctive")
    }
    words |= {name: row.split()[person] for name, row in _AUXILIARIES.items()}
    words |= {"participle": forms["participle he"], "imperative": forms["subjunctive ele"]}
    return forms | words | {"s": subject, "x": space + rest}


def drill_pairs(rng: random.Random) -> Iterator[Pair]:
    glossary = read_glossary()
    things = [entry for entry in glossary if entry.kind in ("masculine", "feminine")]
    for entry in glossary:
        n_drills = {"phrase": 36, "transitive": 10, "intransitive": 10}.get(entry.kind, 0)
        for pattern in rng.sample(_PATTERNS, n_drills):
            phrase = _with_object(entry, rng.choice(things)) if entry.kind == "transitive" else entry
            left, right = pattern.split("|")
            subject, sujeito, person = rng.choice(_SUBJECTS)
            source = left.format_map(_english_words(phrase, subject, person))
            target = right.format_map(_portuguese_words(phrase, sujeito, person))
            if rng.random() < 0.4:
                for long, short in _CONTRACTIONS:
                    source = re.sub(long, short, source)
            target = re.sub(r"\b(vou|vai|vamos|vão) ir\b", r"\1", target)
            yield source[0].upper() + source[1:], target[0].upper() + target[1:]


def _with_object(verb: Entry, thing: Entry) -> Entry:
    article = "o" if thing.kind == "masculine" else "a"
    return Entry(
        "phrase", f"{verb.english} the {thing.english}", f"{verb.portuguese} {article} {thing.portuguese}"
    )
