"""ELAN annotation files."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from segkit.core import leipzig
from segkit.core.sources import Dataset, Role, Sentence
from segkit.formats import text
from segkit.formats.collect import Collector
from segkit.formats.files import Element, parse_xml, text_of
from segkit.formats.options import Column, Reading

# The first pattern that a tier's name matches tells its role. FLEx's names are like `A_morph-gls-en`.
_NAMES = [
    (
        Role.IGNORE,
        r"\bpos\b|\bps\b|msa|-cf-|-hn-|type|title|note|comment|word.gls|gest|phon|ipa|segnum|\bref\b",
    ),
    (Role.TRANSLATION, r"phrase.gls|transl|trans\b|\bfte?\b|free|english|español|übersetz|tradu|перевод"),
    (Role.GLOSSES, r"glos|gls|\bg[el]\b|глосс"),
    (Role.SEGMENTATION, r"mor[pf]|\bmb\b|морф"),
    (Role.WORD, r"word|wort|\bmots?\b|palabra|\bwd\b|token|слов"),
    (Role.SENTENCE, r"\btx\b|te?xt|transcri|utter|sentence|phrase|spch|speech|orth|äußerung"),
]
_ROLES = [Role.IGNORE, Role.SENTENCE, Role.WORD, Role.SEGMENTATION, Role.GLOSSES, Role.TRANSLATION]


@dataclass
class _Annotation:
    group: str  # Its tier, whoever the speaker is.
    value: str
    line: int
    time: tuple[float, float] = (0, 0)
    children: list["_Annotation"] = field(default_factory=list)

    def below(self, roles: Mapping[str, Role], wanted: Role) -> list["_Annotation"]:
        """Itself if it has that role, or else its nearest descendants that do."""
        if roles[self.group] is wanted:
            return [self]
        return [found for child in self.children for found in child.below(roles, wanted)]

    def unused(self, roles: Mapping[str, Role]) -> list["_Annotation"]:
        own = [self] if roles[self.group] is Role.IGNORE and self.value else []
        return own + [found for child in self.children for found in child.unused(roles)]

    def line_of(self, roles: Mapping[str, Role], wanted: Role, joint: str = " ") -> str:
        return joint.join(found.value for found in self.below(roles, wanted) if found.value)


def read(data: bytes, reading: Reading) -> Dataset:
    document = parse_xml(data, reading)
    tiers = {tier.get("TIER_ID", ""): tier for tier in document.iter("TIER")}
    ancestry = {name: _ancestry(name, tiers, reading) for name in tiers}
    groups = _groups(tiers, ancestry)
    annotations = _annotations(document, tiers, groups)
    roles = reading.assign(_propose(document, tiers, groups, ancestry, annotations), _ROLES, "tier")
    if not {Role.SENTENCE, Role.WORD, Role.SEGMENTATION} & set(roles.values()):
        raise reading.fault("say which tier holds the sentences or the words (--column TIER=sentence).")
    collector = Collector(reading, "elan")
    tops = [top for name in tiers if not ancestry[name] for top in annotations[name]]
    # A translation may be on an independent tier, with the same times as its sentence.
    timed = {top.time: top.value for top in tops if roles[top.group] is Role.TRANSLATION}
    for top in sorted(tops, key=lambda top: top.time):
        if tokens := _tokens(collector, top, roles):
            spoken = top.line_of(roles, Role.SENTENCE) or " ".join(token for token, _ in tokens)
            translation = top.line_of(roles, Role.TRANSLATION) or timed.get(top.time, "")
            extras = tuple((each.group, "", each.value) for each in top.unused(roles))
            text.add_sentence(collector, Sentence(spoken, translation, extras=extras), tokens, top.line)
    return collector.dataset()


def _tokens(collector: Collector, top: _Annotation, roles: Mapping[str, Role]) -> list[text.Token]:
    def morphs(unit: _Annotation) -> list[tuple[str, str]]:
        found = [morph for morph in unit.below(roles, Role.SEGMENTATION) if morph.value]
        glossed = [unit] if len(found) == 1 else found  # A lone morph's gloss may hang from the word.
        return [(m.value, g.line_of(roles, Role.GLOSSES, ".")) for m, g in zip(found, glossed, strict=True)]

    words = [word for word in top.below(roles, Role.WORD) if word.value]
    tokens = [word.value for word in words] or top.line_of(roles, Role.SENTENCE).split()
    if any(map(morphs, words)):
        return [text.analysed(word.value, morphs(word)) for word in words]
    pairs = morphs(top)
    forms, glosses = [form for form, _ in pairs], [gloss for _, gloss in pairs]
    if len(pairs) == 1:  # A whole line in one annotation.
        forms, glosses = forms[0].split(), glosses[0].split()
    return text.glossed(collector, tokens or list(map(leipzig.spelled, forms)), forms, glosses, top.line)


def _ancestry(name: str, tiers: Mapping[str, Element], reading: Reading) -> list[str]:
    found: list[str] = []
    while (name := tiers[name].get("PARENT_REF", "\0")) in tiers:
        if len(found) > 50:
            raise reading.fault(f"the tier “{name}” descends from itself.")
        found.append(name)
    return found


def _groups(tiers: Mapping[str, Element], ancestry: Mapping[str, list[str]]) -> dict[str, str]:
    """One name for the tiers that repeat for each speaker: `word` for `word@A` and `word@B`."""
    stripped = {name: re.sub(r"@.*|^[^_]+_(?=\w+-\w+-)", "", name) or name for name in tiers}
    types = {name: tier.get("LINGUISTIC_TYPE_REF", "") for name, tier in tiers.items()}
    parents = {above for chain in ancestry.values() for above in chain}
    uses = Counter((types[name], [name, *ancestry[name]][-1]) for name in tiers)
    # A type names its tiers unless one speaker has two of it, or it is the catch-all of unrelated tiers.
    vague = {kind for (kind, _), number in uses.items() if number > 1}
    vague |= {types[name] for name in tiers if not ancestry[name] and name not in parents}
    names: dict[str, dict[str, None]] = {}
    for name in tiers:
        names.setdefault(types[name], {})[stripped[name]] = None
    return {name: stripped[name] if types[name] in vague else ", ".join(names[types[name]]) for name in tiers}


def _annotations(
    document: Element, tiers: Mapping[str, Element], groups: Mapping[str, str]
) -> dict[str, list[_Annotation]]:
    """Each tier's annotations, linked to their children."""
    times, now = {}, 0.0
    for slot in document.iter("TIME_SLOT"):
        value = slot.get("TIME_VALUE", "")
        now = times[slot.get("TIME_SLOT_ID")] = float(value) if value.isdecimal() else now + 1e-3
    by_id: dict[tuple[str, str | None], _Annotation] = {}
    found: dict[str, list[tuple[Element, _Annotation]]] = {}
    for name, tier in tiers.items():
        found[name] = []
        for element in _in_order(list(tier.iter("ALIGNABLE_ANNOTATION", "REF_ANNOTATION"))):
            time = times.get(element.get("TIME_SLOT_REF1"), 0), times.get(element.get("TIME_SLOT_REF2"), 0)
            annotation = _Annotation(groups[name], text_of(element), element.sourceline or 0, time)
            by_id[name, element.get("ANNOTATION_ID")] = annotation
            found[name].append((element, annotation))
        found[name].sort(key=lambda pair: pair[1].time)
    for name, tier in tiers.items():
        above = tier.get("PARENT_REF", "\0")
        starts = [annotation.time[0] for _, annotation in found.get(above, [])]
        for element, annotation in found[name] if starts else ():
            if element.tag == "ALIGNABLE_ANNOTATION":
                found[above][max(0, bisect_right(starts, annotation.time[0]) - 1)][1].children.append(
                    annotation
                )
            elif parent := by_id.get((above, element.get("ANNOTATION_REF"))):
                parent.children.append(annotation)
    return {name: [annotation for _, annotation in pairs] for name, pairs in found.items()}


def _in_order(elements: Sequence[Element]) -> list[Element]:
    following = {e.get("PREVIOUS_ANNOTATION"): e for e in elements if e.get("PREVIOUS_ANNOTATION")}
    ordered = []
    for element in elements:
        link = None if element.get("PREVIOUS_ANNOTATION") else element
        while link is not None:
            ordered.append(link)
            link = following.pop(link.get("ANNOTATION_ID"), None)
    return list(dict.fromkeys([*ordered, *elements]))


def _propose(
    document: Element,
    tiers: Mapping[str, Element],
    groups: Mapping[str, str],
    ancestry: Mapping[str, list[str]],
    annotations: Mapping[str, list[_Annotation]],
) -> list[Column]:
    types = {
        kind.get("LINGUISTIC_TYPE_ID"): kind.get("CONSTRAINTS", "")
        for kind in document.iter("LINGUISTIC_TYPE")
    }
    values: dict[str, list[str]] = {group: [] for group in groups.values()}
    for name in tiers:
        values[groups[name]] += [annotation.value for annotation in annotations[name] if annotation.value]
    roles: dict[str, Role] = {}
    unnamed = []
    for name in sorted(tiers, key=lambda name: (len(ancestry[name]), -len(values[groups[name]]))):
        titles = groups[name], tiers[name].get("LINGUISTIC_TYPE_REF", "")
        named = (r for title in titles for r, p in _NAMES if re.search(p, title.lower().replace("_", " ")))
        if values[groups[name]] and (role := next(named, None)) is None:
            unnamed.append(name)
        elif values[groups[name]] and role and role not in roles.values():
            roles.setdefault(groups[name], role)
    for name in unnamed:  # Told by their place: a sentence is divided into words, and a word into morphs.
        divides = "Subdivision" in types.get(tiers[name].get("LINGUISTIC_TYPE_REF"), "")
        above = roles.get(groups[ancestry[name][0]]) if ancestry[name] else None
        role = {
            None: Role.SENTENCE,
            Role.IGNORE: Role.SENTENCE,
            Role.SENTENCE: Role.WORD if divides else Role.TRANSLATION,
            Role.WORD: Role.SEGMENTATION if divides else Role.IGNORE,
            Role.SEGMENTATION: Role.GLOSSES,
        }.get(above, Role.IGNORE)
        if role not in roles.values():
            roles.setdefault(groups[name], role)
    return [Column(group, roles.get(group, Role.IGNORE), found[:3]) for group, found in values.items()]
