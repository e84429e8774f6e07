"""What the headings and labels in linguists' tables usually mean."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from segkit.core.sources import Role

RECORD = "segkit record"
EXPORTED = 4  # The promise of a sheet that has a record.
# The headings that exports use.
STANDARD = {
    role.value: role
    for role in (
        *(Role.WORD, Role.LEMMA, Role.FEATURES, Role.MEANING, Role.WORD_CLASS, Role.COUNT),
        *(Role.SEGMENTATION, Role.GLOSSES, Role.CONFIDENCE, Role.STATUS, Role.NOTE),
    )
}

# Written without spaces, digits or punctuation. Where two columns have one role, the earlier name here wins.
_NAMES = {
    Role.WORD: """word words wordform form forms formsurface surface surfaceform inflected inflectedform
        token value orthography spelling vernacular palabra palabras forma formas palavra mot mots forme
        formes wort wörter wortform woord parola слово слова форма словоформа kata bentuk kelime sözcük
        neno maneno 词 单词 词形 كلمة शब्द ipa transcription phonemic phonetic""",
    Role.HEADWORD: "headword lexemeform citationform citation entry lx morpheme entrada",
    Role.LEMMA: """lemma lemmas lexeme root stem base baseform verb noun infinitive lema lexema raíz
        raiz lemme lexème racine radical lexem stamm wurzel grundform лемма лексема основа корень akar
        katadasar kök mzizi 词根 词元""",
    Role.FEATURES: """features feature feats tags tag msd morphosyntax grammar inflection bundle
        paradigmcell cell rasgos etiquetas traços traits merkmale признаки граммемы fitur özellikler 特征""",
    Role.SEGMENTATION: """segmentation segmented segmentedform morphemes morphs morphemebreak
        morphemebreaks breaks parse split formsplit analyzedword analysedword morphosegments mb
        segmentación segmentação morfemas morphèmes découpage segmentierung morpheme морфемы сегментация
        членение""",
    Role.SOUNDS: "segments",
    Role.GLOSSES: """glosses gloss morphemegloss morphgloss ge glosa glosas glose gloses glosse glossen
        глосса глоссы analysis""",
    Role.MEANING: """meaning translation definition concept sense translatedtext freetranslation
        significado traducción tradução sens traduction bedeutung übersetzung значение перевод arti
        makna anlam maana 意思 释义 english eng en spanish español portuguese português french français
        german deutsch russian русский indonesian chinese parameterid""",
    Role.WORD_CLASS: """pos partofspeech wordclass class category ps upos categoría categoria catégorie
        clase classe wortart частьречи kelaskata""",
    Role.COUNT: """count frequency freq counts tokens occurrences frecuencia frequência fréquence
        häufigkeit anzahl частота frekuensi sıklık""",
    Role.LANGUAGE: "languageid language doculect variety lengua idioma langue sprache язык bahasa",
    Role.STATUS: "status estado statut статус",
    Role.CONFIDENCE: "confidence",
    Role.NOTE: "note",
    Role.SENTENCE: "primarytext sentence utterance oración phrase satz предложение",
    Role.IGNORE: """id localid no nr source sources formsource ref reference comment comments notes
        remarks speaker date page audio example underlying parameter cognateset notas fuente комментарий""",
}
# Headings of a column that holds one feature.
_CATEGORIES = """case number person tense aspect mood mode voice polarity negation negative order
    subject object agent patient possessor possession definiteness evidentiality gender nounclass
    animacy clusivity tam agreement caso número persona pessoa tiempo tempo aspecto modo género cas
    nombre personne temps genre kasus numerus tempus modus genus падеж число лицо время вид наклонение
    род durum kişi sayı zaman"""
_LABELS = """sg pl du pauc nom acc gen dat abl loc all ins inst instr erg abs obl voc com ess part ill
    ine ela ade poss pss def indf indef prs pres pst past fut aor perf prf pfv ipfv impf imperf prog hab
    ind sbjv subj imp cond opt juss inf nfin ptcp cvb ger neg aff pass act caus refl recp appl incl excl
    masc fem neut anim inan irr real npst obj sbj pot dim sing plur singular plural dual nominative
    accusative genitive dative ablative locative allative instrumental ergative absolutive oblique
    vocative comitative possessive possessed definite indefinite present future aorist perfect
    perfective imperfective imperfect preterite progressive habitual indicative subjunctive imperative
    conditional participle affirmative passive active causative inclusive exclusive masculine feminine
    neuter first second third completive incompletive potential singulier pluriel presente pasado
    passado futuro pretérito présent passé futur imparfait präsens präteritum einzahl mehrzahl nominativ
    akkusativ genitiv dativ nominativo acusativo genitivo dativo ед мн tekil çoğul tunggal jamak umoja
    wingi"""
_KNOWN_LABELS = frozenset(_LABELS.split())
_ASIDE = re.compile("(?i)note|read ?me|about|info|source|meta|speaker|participant|legend|abbrev|^morphemes$")
_PERSON = re.compile(r"[1-4](s|p|d|sg|pl|du|st|nd|rd)?([mfnie]|subj|obj|poss)?")


@lru_cache(maxsize=4096)
def _key(heading: str) -> str:
    plain = unicodedata.normalize("NFKD", re.sub(r"(?<=\w)\s*\(.*\)", "", heading[:200]).casefold())
    return "".join(filter(str.isalpha, plain)).replace("ı", "i")


_RANKED = {
    _key(name): (role, rank)
    for role, names in reversed([*_NAMES.items(), (Role.FEATURES, _CATEGORIES)])
    for rank, name in enumerate(names.split())
}
_CATEGORY_KEYS = frozenset(map(_key, _CATEGORIES.split()))
_RANKED |= dict.fromkeys(_CATEGORY_KEYS, (Role.FEATURES, 0))


def role(heading: str) -> Role | None:
    """The role that a heading names.

    >>> [role(heading) for heading in ["Word form", "LEMA", "Form2Split", "abs.pl"]]
    [<Role.WORD: 'word'>, <Role.LEMMA: 'lemma'>, <Role.SEGMENTATION: 'segmentation'>, None]
    """
    if heading.casefold().startswith(RECORD):
        return Role.RECORD
    if found := _RANKED.get(_key(heading)):
        return found[0]
    first, *rest = heading.casefold().split() or [""]
    if rest and rest[-1] in ("segmentation", "glosses", "status"):
        return role(rest[-1])
    if rest in (["word"], ["form"]) and not is_label(first):  # "Ojibwe word", but not "plural form".
        return Role.MEANING if role(first) is Role.MEANING else Role.WORD
    named = role(first) if rest else None  # As in "English strict".
    return named if named in (Role.MEANING, Role.GLOSSES) else None


def rank(heading: str) -> int:
    """Lower for the more usual name of a role."""
    return _RANKED.get(_key(heading), (None, 99))[1]


def is_category(heading: str) -> bool:
    return _key(heading) in _CATEGORY_KEYS


@lru_cache(maxsize=4096)
def is_label(text: str) -> bool:
    """Whether it names a grammatical feature in one of the usual ways: `abs.pl`, `1SG`, `Past tense`."""
    parts = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:200]).casefold())
    known = sum(part.lstrip("1234") in _KNOWN_LABELS or bool(_PERSON.fullmatch(part)) for part in parts)
    return 2 * known >= len(parts) > 0 and (len(parts) == known or "-" not in text)


def is_tag(text: str) -> bool:
    """Whether it could be a feature or a bundle, usual or not: `PL`, `LGSPEC1`, `v;pst`."""
    return (text.isascii() and text.isupper()) or bool(re.search(r"\w;\w", text)) or is_label(text)


def has_added_columns(top: Sequence[Sequence[str]]) -> bool:
    cells = (cell.casefold().strip() for row in top for cell in row)
    return any(cell.startswith(RECORD) or cell.endswith(("segmentation", "(segkit)")) for cell in cells)


def promise(name: str, top: Sequence[Sequence[str]]) -> int:
    """How much a sheet looks like words, by its name and first rows: 0 for notes, more for good headings."""
    if any(cell.startswith(RECORD) for row in top for cell in row):
        return EXPORTED
    if _ASIDE.search(name):
        return 0
    roles = [{role(cell) for cell in row} for row in top]
    if any({Role.WORD, Role.HEADWORD} & found and len(found - {None}) > 1 for found in roles):
        return 3
    if any(Role.WORD in found for found in roles[:3]) or any(sum(map(is_label, row)) > 1 for row in top[:5]):
        return 2
    short = [len(cell.split()) < 3 for row in top for cell in row if cell]
    if re.search("(?i)word|lexic|vocab|verb|noun|paradigm", name):
        return 2
    return int(len(top) > 1 and 2 * sum(short) > len(short))
