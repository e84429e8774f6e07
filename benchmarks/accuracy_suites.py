"""The suites: which systems are measured on which languages, and the tables that show them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from benchmarks import accuracy_protocols as protocols
from benchmarks.accuracy_protocols import Scores, Setting
from segkit.evaluation import Contender
from segkit.evaluation.metrics import METRICS
from segkit.models.shared.base import Memo

LANGUAGES = {
    "tur": "Turkish",
    "mon": "Mongolian",
    "fin": "Finnish (stand-in)",
    "hun": "Hungarian (stand-in)",
    "ddo": "Tsez",
    "nyb": "Nyangbo",
    "arp": "Arapaho",
    "zul": "Zulu (noisy gold)",
    "mexicanero": "Mexicanero",
    "nahuatl": "Nahuatl",
    "wixarika": "Wixarika",
    "yoremnokki": "Yorem Nokki",
}
_FEATURED, _BARE = tuple(LANGUAGES)[:8], tuple(LANGUAGES)[8:]
_ALL = 1000  # More than any of the word lists' training splits has.

# Belth (2024), Table 2: MIASEG's morph F1 and word accuracy in percent, by training size.
_BELTH = {
    "tur": {500: (83, 81), 1000: (94, 92), 10_000: (96, 94)},
    "mon": {500: (99, 99), 1000: (99, 99), 10_000: (100, 100)},
    "fin": {500: (57, 48), 1000: (69, 61), 10_000: (79, 72)},
    "hun": {500: (41, 32), 1000: (63, 56), 10_000: (94, 93)},
}
# Ahlawat, Table 2, in the order of `_BARE`, and last the average as printed.
_AHLAWAT = {
    "bpr_f1": {
        "Morfessor": (70.5, 61.2, 72.9, 71.7, 69.1),
        "MorphoChain": (64.3, 55.9, 50.3, 58.0, 57.1),
        "AG-LIMS": (71.8, 67.4, 73.3, 78.5, 72.8),
    },
    "emma2_f1": {
        "Morfessor": (79.6, 73.4, 71.7, 79.0, 75.9),
        "MorphoChain": (77.4, 74.8, 62.3, 77.6, 73.0),
        "AG-LIMS": (82.4, 78.6, 72.1, 84.4, 79.5),
    },
}


@dataclass(frozen=True)
class Suite:
    protocol: Callable[[Contender, Setting, Memo], Scores]
    systems: dict[str, Contender]
    languages: tuple[str, ...]
    sizes: tuple[int, ...]
    seeds: int
    tables: Callable[["Results"], list[str]]


@dataclass(frozen=True)
class Results:
    """`runs` has each seed's scores, by (system, language, size)."""

    suite: Suite
    runs: dict[tuple[str, str, int], list[Scores]]

    def percent(self, metric: str, system: str, languages: Sequence[str], size: int) -> float | None:
        """The mean over `languages` of the means over seeds. Ranking has no value where no word is wrong."""
        found = (
            [run[metric] for run in self.runs[system, name, size] if metric in run] for name in languages
        )
        means = [fmean(values) for values in found if values]
        return 100 * fmean(means) if means else None

    def by_size(self, metric: str, system: str, languages: Sequence[str]) -> str:
        return " / ".join(_figure(self.percent(metric, system, languages, size)) for size in self.suite.sizes)

    def groups(self) -> dict[str, Sequence[str]]:
        """Each language alone, and then all of them."""
        alone = {LANGUAGES.get(name, name): [name] for name in self.suite.languages}
        return {**alone, "**Mean**": self.suite.languages}


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.1f}"


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, ["---", *["--:"] * (len(heads) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _accuracy(results: Results, more: dict[str, str] | None = None) -> list[str]:
    """Word accuracy by language and system. `more` names other metrics, whose means end the table."""
    suite = results.suite
    lines = [(name, "accuracy", languages) for name, languages in results.groups().items()]
    lines += [(name, metric, suite.languages) for metric, name in (more or {}).items()]
    rows = [
        [name, *(results.by_size(metric, s, some) for s in suite.systems)] for name, metric, some in lines
    ]
    approving = suite.protocol is protocols.word_list
    sizes = " / ".join("all" if approving and size >= _ALL else f"{size:,}" for size in suite.sizes)
    return [
        _table(
            [f"Word accuracy with {sizes} {'approved' if approving else 'training'} words", *suite.systems],
            rows,
        )
    ]


def _held_out(results: Results) -> list[str]:
    more = {
        "morph_f1": "Mean morph F1",
        "own_accuracy": "Mean on the training words",
        "ranking": "Mean ranking",
    }
    return _accuracy(results, more)


def _fidelity(results: Results) -> list[str]:
    rows = []
    for language in results.suite.languages:
        for size in results.suite.sizes:
            printed = _BELTH.get(language, {}).get(size, ("–", "–"))
            ours = (_figure(results.percent(m, "MIASEG", [language], size)) for m in ("morph_f1", "accuracy"))
            cells = (str(cell) for pair in zip(ours, printed, strict=True) for cell in pair)
            rows.append([LANGUAGES.get(language, language), f"{size:,}", *cells])
    return [_table(["Language", "Training words", "Morph F1", "Paper", "Word accuracy", "Paper"], rows)]


def _word_lists(results: Results) -> list[str]:
    tables, groups = [], results.groups()
    for metric in ("bpr_f1", "emma2_f1", "pooled_f1"):
        rows = [
            [s, *(results.by_size(metric, s, some) for some in groups.values())]
            for s in results.suite.systems
        ]
        if (results.suite.languages, results.suite.sizes) == (_BARE, (0,)):
            for system, printed in _AHLAWAT.get(metric, {}).items():
                rows.append([f"*{system}, paper*", *(f"*{figure}*" for figure in printed)])
        tables.append(_table([METRICS[metric], *groups], rows))
    return tables


_AUTO, _MIASEG, _MORFESSOR = Contender("auto"), Contender("miaseg"), Contender("morfessor")
_ONE_SAMPLE = {"grammar": "PrStSu+SM", "chains": 1, "sweeps": 500, "samples": 1}
SUITES = {
    "heldout": Suite(
        protocols.held_out,
        {"Automatic": _AUTO, "MIASEG": _MIASEG, "Morfessor": _MORFESSOR},
        _FEATURED,
        (100, 500, 1000),
        3,
        _held_out,
    ),
    "fidelity": Suite(
        protocols.held_out,
        {"MIASEG": Contender("miaseg", {"prepare": False})},
        tuple(_BELTH),
        (500, 1000, 10_000),
        10,
        _fidelity,
    ),
    "uploaded": Suite(
        protocols.uploaded,
        {
            "Automatic": _AUTO,
            "MIASEG": _MIASEG,
            "MIASEG, unprepared": Contender("miaseg", {"prepare": False}),
        },
        tuple(_BELTH),
        (1000,),
        3,
        _accuracy,
    ),
    "wordlists": Suite(
        protocols.word_list,
        {
            "Automatic": _AUTO,
            "Adaptor grammar": Contender("adaptor"),
            "PrStSu+SM": Contender("adaptor", _ONE_SAMPLE),
            "LIMS": Contender("adaptor", {"preset": "LIMS"}),
            "Morfessor": _MORFESSOR,
            "Never cut": Contender("uncut"),
        },
        _BARE,
        (0,),
        5,
        _word_lists,
    ),
    "corrections": Suite(
        protocols.word_list,
        {"Automatic": _AUTO, "Morfessor": _MORFESSOR},
        _BARE,
        (25, 100, _ALL),
        3,
        _accuracy,
    ),
}
