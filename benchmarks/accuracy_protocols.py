"""How one accuracy figure is measured. docs/benchmarks.md describes the protocols and the data folder."""

import random
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from segkit.core.analysis import Analysis
from segkit.core.entries import Decision, Entry, Status, Suggestion
from segkit.core.errors import SegkitError
from segkit.evaluation import Contender, score, without_answer
from segkit.evaluation.curves import MOST_TESTED, as_new, draw
from segkit.evaluation.metrics import gold_cuts
from segkit.models.shared.base import Memo

Row = dict[str, str]
Scores = dict[str, float]


class Setting(NamedTuple):
    """The `size` is that of the training sample, or for a word list the number of approved words."""

    data: Path
    language: str
    size: int
    seed: int


def held_out(contender: Contender, setting: Setting, memo: Memo) -> Scores:
    """The MIASEG paper's protocol, with lemmas and tags renamed so that their spelling gives no hint."""
    own, rest = _sample(setting)
    new = random.Random(setting.seed).sample(rest, min(MOST_TESTED, len(rest)))
    lemmas = _code_names("L", (row["root"] for row in own))
    tags = _code_names("Q", (label for row in own + new for label in _labels(row)))

    def entry(row: Row) -> Entry:
        features = tuple(sorted(tags[label] for label in _labels(row)))
        return Entry(row["word"], lemmas.get(row["root"], ""), features, decision=_answer(row))

    training, tested = [*map(entry, own)], [*map(entry, new)]
    model = contender.create(setting.seed).fit(map(without_answer, training), memo=memo)
    found = model.segment(map(as_new, tested))
    on_training = score(training, model.segment(map(without_answer, training)))
    return score(tested, found) | {"own_accuracy": on_training["accuracy"]} | _ranking(tested, found)


def uploaded(contender: Contender, setting: Setting, memo: Memo) -> Scores:
    """Nouns as people upload them: real lemmas, and whole bundles in which NOM and SG are spelled out."""
    rows, _ = _sample(setting)
    gold = [Entry(row["word"], row["root"], _bundle(row), decision=_answer(row)) for row in rows]
    words = [*map(without_answer, gold)]
    return score(gold, contender.create(setting.seed).fit(words, memo=memo).segment(words))


def word_list(contender: Contender, setting: Setting, memo: Memo) -> Scores:
    """The words of all splits are learned from. The test split is scored, or else the development split."""
    data, language, size, seed = setting
    paths = {split: data / "wordlists" / f"{language}.{split}.tsv" for split in ("train", "dev", "test")}
    splits = {split: _rows(path) for split, path in paths.items() if path.exists()}
    pool, tested = splits.get("train", []), splits.get("test") or _rows(paths["dev"])
    shown = {row["word"]: _answer(row, 1) for row in random.Random(seed).sample(pool, min(size, len(pool)))}
    words = {row["word"] for rows in splits.values() for row in rows}
    answers = {row["word"]: _answer(row) for row in tested if row["word"] not in shown}
    gold = [Entry(word, decision=answer) for word, answer in answers.items() if len(word) > 1]
    model = contender.create(seed).fit([Entry(word, decision=shown.get(word)) for word in words], memo=memo)
    return score(gold, model.segment(map(without_answer, gold)))


@cache
def _rows(path: Path) -> list[Row]:
    if not path.exists():
        raise SegkitError(f"There is no file {path}. docs/benchmarks.md says how to lay out the data.")
    heads, *lines = (line.split("\t") for line in path.read_text(encoding="utf-8").rstrip("\n").split("\n"))
    return [dict(zip(heads, line, strict=True)) for line in lines]


def _answer(row: Row, alternatives: int | None = None) -> Decision:
    """In these files a hyphen is always a cut, and every other mark is a letter."""
    lengths = ([len(m) for m in form.split("-") if m] for form in row["segmentation"].split(", "))
    analyses = [Analysis.from_cuts(row["word"], accumulate(morphs[:-1])) for morphs in lengths]
    return Decision(Status.APPROVED, tuple(analyses[:alternatives]))


def _labels(row: Row) -> list[str]:
    return [label for label in row["analysis"].split("-") if label != "ROOT"]


@cache
def _usable(path: Path) -> list[Row]:
    """A set of features cannot say that a word has one of them twice."""
    return [row for row in _rows(path) if len(_labels(row)) == len({*_labels(row)})]


def _sample(setting: Setting) -> tuple[list[Row], list[Row]]:
    rows = _usable(setting.data / "featured" / f"{setting.language}.tsv")
    if setting.size >= len(rows):
        raise SegkitError(f"{setting.language} has only {len(rows):,} words. Choose smaller --sizes.")
    drawn = draw([float(row["freq"]) for row in rows], setting.size, setting.seed)
    taken = set(drawn)
    return [rows[at] for at in drawn], [row for at, row in enumerate(rows) if at not in taken]


def _code_names(initial: str, names: Iterable[str]) -> dict[str, str]:
    """Letters only, since a digit in a tag would be read as a person."""
    distinct = sorted(set(names))
    shuffled = random.Random(0).sample(distinct, len(distinct))
    return {
        name: initial + "".join(chr(ord("A") + int(d)) for d in str(n)) for n, name in enumerate(shuffled)
    }


def _bundle(row: Row) -> tuple[str, ...]:
    tags = {tag for label in _labels(row) for tag in label.split(";")}
    if all(tag in ("SG", "PL") or tag.startswith("PSS") for tag in tags):
        tags.add("NOM")
    if "PL" not in tags:
        tags.add("SG")
    return ("N", *sorted(tags))


def _ranking(gold: Sequence[Entry], found: Sequence[Suggestion]) -> Scores:
    """The chance that a wrong word has a lower confidence than a right one, if there are both."""
    right, wrong = [], []
    for entry, suggestion in zip(gold, found, strict=True):
        (right if suggestion.analysis.cuts in gold_cuts(entry) else wrong).append(suggestion.confidence or 0)
    if not right or not wrong:
        return {}
    wrong.sort()
    return {"ranking": fmean(bisect_left(wrong, c) + bisect_right(wrong, c) for c in right) / 2 / len(wrong)}
