"""The forms of the glossary's Portuguese words."""

import re

_PLURALS = {
    "pão": "pães", "capitão": "capitães", "irmão": "irmãos", "cidadão": "cidadãos", "órgão": "órgãos",
    "sótão": "sótãos", "país": "países", "gás": "gases", "raiz": "raízes", "juiz": "juízes",
    "hambúrguer": "hambúrgueres", "e-mail": "e-mails", "perfil": "perfis", "cartão-postal": "cartões-postais",
    "pôr": "pores",
}  # fmt: skip
_PLURAL_ENDINGS = (
    ("ão$", "ões"), ("m$", "ns"), ("([rz])$", r"\1es"), ("([áéíóú].*)[ei]l$", r"\1eis"), ("el$", "éis"),
    ("ol$", "óis"), ("([au])l$", r"\1is"), ("il$", "is"), ("s$", "s"), ("$", "s"),
)  # fmt: skip

PERSONS = ("eu", "ele", "nós", "eles")
_ENDINGS = {
    "present": {"ar": "o a amos am", "er": "o e emos em", "ir": "o e imos em"},
    "past": {"ar": "ei ou amos aram", "er": "i eu emos eram", "ir": "i iu imos iram"},
    "imperfect": {"ar": "ava ava ávamos avam", "er": "ia ia íamos iam", "ir": "ia ia íamos iam"},
    "subjunctive": {"ar": "e e emos em", "er": "a a amos am", "ir": "a a amos am"},
}
# The present and the past, where they are not regular; the subjunctive follows from the first form.
_IRREGULAR = {
    "dar": ("dou dá damos dão", "dei deu demos deram"),
    "dizer": ("digo diz dizemos dizem", "disse disse dissemos disseram"),
    "fazer": ("faço faz fazemos fazem", "fiz fez fizemos fizeram"),
    "trazer": ("trago traz trazemos trazem", "trouxe trouxe trouxemos trouxeram"),
    "ir": ("vou vai vamos vão", "fui foi fomos foram"),
    "vir": ("venho vem vimos vêm", "vim veio viemos vieram"),
    "ver": ("vejo vê vemos veem", "vi viu vimos viram"),
    "ler": ("leio lê lemos leem", ""),
    "ter": ("tenho tem temos têm", "tive teve tivemos tiveram"),
    "manter": ("mantenho mantém mantemos mantêm", "mantive manteve mantivemos mantiveram"),
    "obter": ("obtenho obtém obtemos obtêm", "obtive obteve obtivemos obtiveram"),
    "rir": ("rio ri rimos riem", ""),
    "sorrir": ("sorrio sorri sorrimos sorriem", ""),
    "subir": ("subo sobe subimos sobem", ""),
    "fugir": ("fujo foge fugimos fogem", ""),
    "construir": ("construo constrói construímos constroem", ""),
    "destruir": ("destruo destrói destruímos destroem", ""),
}
_FIRST_PERSONS = {
    "dormir": "durmo", "cobrir": "cubro", "descobrir": "descubro", "ouvir": "ouço", "pedir": "peço",
    "medir": "meço", "perder": "perco", "seguir": "sigo", "conseguir": "consigo", "sentir": "sinto",
    "mentir": "minto", "servir": "sirvo", "repetir": "repito", "sugerir": "sugiro", "sair": "saio",
    "cair": "caio", "trair": "traio",
}  # fmt: skip
_SUBJUNCTIVES = {"dar": "dê dê demos deem", "ir": "vá vá vamos vão"}
_PARTICIPLES = {
    "dizer": "dito", "fazer": "feito", "ver": "visto", "vir": "vindo", "escrever": "escrito",
    "descrever": "descrito", "abrir": "aberto", "cobrir": "coberto", "descobrir": "descoberto",
}  # fmt: skip
_FUTURE_STEMS = {"dizer": "dir", "fazer": "far", "trazer": "trar"}


def plural(words: str) -> str:
    """Of a noun and its adjectives; what follows a preposition stays."""
    head, *rest = re.split(r"(?= d[aeo] )", words, maxsplit=1)
    return " ".join(map(_plural_word, head.split())) + "".join(rest)


def _plural_word(word: str) -> str:
    ending, replacement = next(rule for rule in _PLURAL_ENDINGS if re.search(rule[0], word))
    return _PLURALS.get(word) or re.sub(ending, replacement, word, count=1)


def adjective_forms(word: str) -> dict[str, str]:
    feminine = re.sub("eu$", "eia", re.sub("o$", "a", re.sub("(?<=dor)$|(?<=^cru)$", "a", word)))
    return {"he": word, "she": feminine, "they": plural(word), "they (feminine)": plural(feminine)}


def _attach(infinitive: str, ending: str) -> str:
    """The stem with an ending, spelled so that the stem sounds the same."""
    stem, kind = infinitive[:-2], infinitive[-2:]
    if kind == "ar":
        if stem.endswith("e") and ending in ("o", "a", "am", "e", "em"):
            return f"{stem}i{ending}"
        changes = {"c": "qu", "g": "gu", "ç": "c"} if ending[0] == "e" else {}
    elif re.search(r"[^gq][au]$", stem):  # sair, incluir
        return stem + ("i" if ending == "e" else re.sub("^i(?!u|ndo)", "í", ending))
    elif stem.endswith("uz") and ending == "e":
        return stem
    else:
        changes = {"c": "ç", "g": "j"} if ending[0] in "ao" else {}
    return stem[:-1] + changes.get(stem[-1:], stem[-1:]) + ending


def verb_forms(infinitive: str) -> dict[str, str]:
    """By `tense person`. The imperfect of ter, vir and their compounds is not right, and is not used."""
    kind = infinitive[-2:]
    tenses = {
        tense: [_attach(infinitive, end) for end in ends[kind].split()] for tense, ends in _ENDINGS.items()
    }
    for tense, forms in zip(("present", "past"), _IRREGULAR.get(infinitive, ()), strict=False):
        tenses[tense] = forms.split() or tenses[tense]
    first = tenses["present"][0] = _FIRST_PERSONS.get(infinitive, tenses["present"][0])
    if kind != "ar":
        tenses["subjunctive"] = [first[:-1] + end for end in _ENDINGS["subjunctive"][kind].split()]
    tenses["subjunctive"] = _SUBJUNCTIVES.get(infinitive, "").split() or tenses["subjunctive"]
    stem = _FUTURE_STEMS.get(infinitive, infinitive)
    tenses["future"] = [stem + end for end in ("ei", "á", "emos", "ão")]
    tenses["conditional"] = [stem + end for end in ("ia", "ia", "íamos", "iam")]
    participle = _PARTICIPLES.get(infinitive) or _attach(infinitive, "ado" if kind == "ar" else "ido")
    return {
        "infinitive": infinitive,
        "gerund": infinitive[:-1] + "ndo",
        **{f"participle {who}": form for who, form in adjective_forms(participle).items()},
        **{
            f"{t} {who}": form
            for t, forms in tenses.items()
            for who, form in zip(PERSONS, forms, strict=True)
        },
    }
