"""Feature bundles as people write them, and the atoms that models read in them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from segkit.core.entries import Entry
from segkit.core.letters import nfc

Merges = tuple[tuple[str, str], ...]

# In order of precedence, so that the N of `ADJ;N;SG` is left to mean neuter.
_CLASSES = {
    **{"V": "V", "VERB": "V", "V.PTCP": "V", "V.CVB": "V", "V.MSDR": "V", "ADJ": "ADJ", "ADJECTIVE": "ADJ"},
    **{"PRO": "PRO", "PRON": "PRO", "PRONOUN": "PRO", "PROPN": "PROPN", "N": "N", "NOUN": "N"},
    **{name: name for name in ("NUM", "DET", "ADV", "ADP", "CONJ", "INTJ")},
}
_PERSON = re.compile(r"[0-4](?:\+(?:INCL|EXCL))?", re.IGNORECASE)
_NUMBER = re.compile(r"(?:SG|DU|PL)(?:/(?:DU|PL))*", re.IGNORECASE)
_PERSON_NUMBER = re.compile(r"([1-4])(SG|DU|PL)", re.IGNORECASE)
_ROLE = re.compile(r"POSS?|PSS|SU?BJ|OBJ|ERG|ABS|NOM|ACC|DAT|AGR|[APSO]", re.IGNORECASE)
_SEPARATOR = re.compile(r"[.,|]|(?<!non)-", re.IGNORECASE)
_NESTED = re.compile(r"([^()]+)\((.*)\)")
# Standard tags that look like abbreviations of one another, and are not.
_DISTINCT = re.compile(
    "ABL|ABS|AC[CT]|AD[JPV]|AG|AGR|ALL|AN(IM|TIP)|APPL|APPRX|APRX|CO(M|MP|MPL|MPV|ND|NT|P)|CMPR|DE(CL|F|M|T)|"
    "DIST|DISTR|DU|DUR|IMP|IMPF|IMPRS|IN|IN(AN|CL|D|DF|F|FM|FR|S|T|TR|V)|IPFV|NEG|NEUT|NFIN|NOM|PA(RT|SS|UC)|"
    "PERF|PFV|PL|POS|POSS|POT|PR(F|IV|O|OG|OH|OL|OPR|OSP|OX|P|S|SP|T)|PSS[A-Z]*|PST|PURP|RE(AL|CP|FL|L|MT|S)|"
    "RMT|SBJ|SBJV|SG|TERM|TR|TRANS"
)


@lru_cache(maxsize=2**16)
def split_bundle(text: str) -> tuple[str, ...]:
    """A bundle's distinct tags as typed, split at the semicolons outside brackets.

    >>> split_bundle("N; ACC(PL;PSS(2,PL))")
    ('N', 'ACC(PL;PSS(2,PL))')
    """
    tags, depth = [""], 0
    for char in nfc(text):
        depth = max(0, depth + (char == "(") - (char == ")"))
        if char == ";" and not depth:
            tags.append("")
        else:
            tags[-1] += char
    return tuple(dict.fromkeys(tag.strip() for tag in tags if tag.strip()))


def word_class(entry: Entry) -> str:
    """The class that the entry was given, or else the one that its part-of-speech tag names.

    >>> word_class(Entry("gelen", features=("V.PTCP", "PRS")))
    'V'
    """
    return entry.word_class or _tagged_class(entry.features or ())


@lru_cache(maxsize=2**16)
def _tagged_class(tags: tuple[str, ...]) -> str:
    present = {tag.upper() for tag in tags}
    return next((name for tag, name in _CLASSES.items() if tag in present), "")


def atoms(entry: Entry, merged: Merges = ()) -> tuple[str, ...]:
    """The smallest features that a morph might mark, sorted, without the part of speech.

    A possessor or a verb's argument stays in one piece, so that its number is not taken for the noun's.

    >>> atoms(Entry("evlerinizi", features=("N", "ACC(PL;PSS(2,PL))")))
    ('ACC', 'PL', 'PSS.2PL')
    >>> atoms(Entry("gelmedim", features=("PST.NEG", "1SG")))
    ('1', 'NEG', 'PST', 'SG')
    >>> atoms(Entry("gelmişiz", features=("V", "INFR", "PL", "NOM(1)")))
    ('INFR', 'NOM.1PL')
    """
    return _atoms(entry.features or (), entry.word_class, merged)


@lru_cache(maxsize=2**16)
def _atoms(tags: tuple[str, ...], given_class: str, merged: Merges) -> tuple[str, ...]:
    name = _CLASSES.get(given_class.upper()) or _tagged_class(tags)
    tags = tuple(tag for tag in tags if tag != given_class)
    # Two arguments, as in `1SG;3PL`, would lose track of whose number is whose.
    several = sum(len(_PERSON_NUMBER.findall(tag)) + bool(_NUMBER.fullmatch(tag)) for tag in tags) > 1
    found: list[str] = []
    for tag in _with_numbers(tags) if name == "V" else tags:
        if _CLASSES.get(tag.upper()) == name:
            found += tag.split(".")[1:]
        else:
            found += _unnested(_read_as(tag, merged), name == "V", several)
    return tuple(sorted({_read_as(atom, merged) for atom in found}))


def _with_numbers(tags: tuple[str, ...]) -> tuple[str, ...]:
    """A verb's lone number is that of its one argument: `NOM(1);PL` is `NOM(1,PL)`."""
    nested = [found for tag in tags if (found := _NESTED.fullmatch(tag))]
    numbers = [tag for tag in tags if _NUMBER.fullmatch(tag)]
    if len(nested) == len(numbers) == 1 and _PERSON.fullmatch(nested[0][2]):
        rest = [tag for tag in tags if tag not in (nested[0][0], numbers[0])]
        return (*rest, f"{nested[0][1]}({nested[0][2]},{numbers[0]})")
    return tags


def _unnested(tag: str, verb: bool, several: bool) -> list[str]:
    if nested := _NESTED.fullmatch(tag):
        head, inside = nested[1].strip(), split_bundle(nested[2])
        parts = [atom for part in inside for atom in _unnested(part, verb, several=False)]
        argument = verb or head.upper() == "PSS" or any(map(_PERSON.fullmatch, parts))
        return [f"{head}.{gloss(parts)}"] if argument and parts else [head, *parts]
    parts = [part.strip() for part in _SEPARATOR.split(tag) if part.strip()]
    personal = any(_PERSON.fullmatch(part) or _PERSON_NUMBER.fullmatch(part) for part in parts)
    if not parts or (personal and any(map(_ROLE.fullmatch, parts)) and "-" not in tag):
        return [tag]
    pairs = [None if several else _PERSON_NUMBER.fullmatch(part) for part in parts]
    return [a for part, pair in zip(parts, pairs, strict=True) for a in (pair.groups() if pair else [part])]


def _read_as(tag: str, merged: Merges) -> str:
    for _ in merged:  # A tag may be merged into one that is itself merged.
        tag = next((new for old, new in merged if old == tag), tag)
    return tag


def gloss(tags: Iterable[str]) -> str:
    """The one Leipzig gloss of a set of atoms.

    >>> gloss(["SG", "PST", "1"]), gloss(["PL", "INS"])
    ('PST.1SG', 'INS.PL')
    """
    ordered = sorted(set(tags))
    persons = [tag for tag in ordered if _PERSON.fullmatch(tag)]
    numbers = [tag for tag in ordered if _NUMBER.fullmatch(tag)]
    others = [tag for tag in ordered if tag not in persons + numbers]
    if len(persons) == len(numbers) == 1:
        person, *clusivity = persons[0].split("+")
        return ".".join([*others, person + numbers[0], *clusivity])
    return ".".join(others + persons + numbers)


def is_person_and_number(tags: Iterable[str]) -> bool:
    """
    >>> is_person_and_number(["PL", "3"]), is_person_and_number(["PL", "LOC"])
    (True, False)
    """
    return bool(_PERSON_NUMBER.fullmatch(gloss(tags)))


def names_singular(tags: Sequence[str]) -> bool:
    """
    >>> names_singular(["obl", "sg"]), names_singular(["1", "SG"])
    (True, False)
    """
    return "SG" in map(str.upper, tags) and not any(map(_PERSON.fullmatch, tags))


def tag_counts(entries: Iterable[Entry], merged: Merges = ()) -> Counter[str]:
    """How many entries have each atom."""
    counts: Counter[str] = Counter()
    for bundle, count in Counter(atoms(entry, merged) for entry in entries).items():
        counts.update(dict.fromkeys(bundle, count))
    return counts


def similar_tags(tags: Mapping[str, int]) -> list[tuple[str, str]]:
    """Tags that may be two spellings of one, as (the rarer, the commoner).

    >>> similar_tags({"PL": 40, "pl": 2, "INS": 9, "INST": 3, "IND": 30, "INDF": 5})
    [('INST', 'INS'), ('pl', 'PL')]
    """
    offers = []
    commoner: dict[str, list[str]] = {}
    for tag in sorted(tags, key=lambda tag: (-tags[tag], tag)):
        same_initial = commoner.setdefault(tag[:1].upper(), [])
        if like := next((other for other in same_initial if _alike(tag, other)), None):
            offers.append((tag, like))
        elif len(same_initial) < 100:  # Keeps a column of free text, mistaken for features, quick.
            same_initial.append(tag)
    return offers


def _alike(first: str, second: str) -> bool:
    short, long = sorted([first.upper(), second.upper()], key=len)
    if short == long:
        return True
    if len(short) < 2 or not long.isalpha() or (_DISTINCT.fullmatch(short) and _DISTINCT.fullmatch(long)):
        return False
    letters = iter(long)
    return all(letter in letters for letter in short) and (long.startswith(short) or len(long) <= 4)
