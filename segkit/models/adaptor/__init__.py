"""Pitman-Yor adaptor grammars. The sampler, and numba with it, is loaded only for fitting."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, structs

from segkit.core.analysis import Kind
from segkit.core.entries import Entry, Suggestion
from segkit.core.errors import SegkitError
from segkit.core.progress import Monitor
from segkit.grammar.evidence import Evidence
from segkit.models.adaptor.grammar import GRAMMARS, SEEDS, grammar_text, read_grammar
from segkit.models.shared.base import Model, Settings
from segkit.models.shared.labels import (
    Labeller,
    affix_codes,
    agreement,
    calibrated,
    likeliest_stem,
    near_misses,
)
from segkit.models.shared.spelling import Cuts, Spelling, by_word, pieces
from segkit.models.shared.tasks import steps

if TYPE_CHECKING:
    from segkit.models.adaptor.voters import Voter

_CHOICES = {"choices": list(GRAMMARS)}
_SHORTEST_CUT = 3  # As published, shorter words are left whole.
_CALIBRATION = (0.75, -0.35)


class AdaptorSettings(Settings, frozen=True, kw_only=True):
    preset: Annotated[
        Literal["none", "LIMS"],
        Meta(description="LIMS is the published cascade. It changes the settings that you have left alone."),
    ] = "none"
    grammar: Annotated[
        str, Meta(description="The shape of a word. The LongStem grammars are segkit's own.", extra=_CHOICES)
    ] = "LongStem"
    own_grammar: Annotated[
        str,
        Meta(
            description="Rules of your own, used instead: `Word = [Stem] [Ending]?`, `[Stem] = Char+`, "
            "`[Ending] = Char+`, `stem: Stem` and `suffix: Ending`, one a line, make a small grammar.",
            extra={"multiline": True},
        ),
    ] = ""
    sweeps: Annotated[
        int, Meta(description="How many times each chain goes through the words.", ge=1, le=100_000)
    ] = 300
    chains: Annotated[
        int, Meta(description="Independent runs that vote. More give steadier cuts.", ge=1, le=64)
    ] = 4
    samples: Annotated[
        int, Meta(description="How many of a chain's last sweeps vote, up to half of them.", ge=1)
    ] = 150
    threshold: Annotated[
        float,
        Meta(
            description="The share of the vote that a cut needs. Raise it for fewer cuts.", ge=0.05, le=0.95
        ),
    ] = 0.6
    use_known_affixes: Annotated[
        bool, Meta(description="Seed the grammar with the prefixes and suffixes that you have listed.")
    ] = True
    cascade: Annotated[
        bool, Meta(description="Run a first grammar, and seed the main one with its commonest affixes.")
    ] = False
    first_grammar: Annotated[str, Meta(description="The cascade's first grammar.", extra=_CHOICES)] = (
        "PrStSu2b+Co+SM"
    )
    cascade_affixes: Annotated[
        int, Meta(description="How many affixes the cascade passes on.", ge=1, le=1000)
    ] = 40
    remember_affixes: Annotated[
        bool,
        Meta(description="Go on learning new affixes beside the seeds. The published runs had this off."),
    ] = True


_LIMS = {"grammar": "PrStSu+SM", "cascade": True, "remember_affixes": False}
_LIMS |= {"sweeps": 500, "chains": 1, "samples": 1}


class Adaptor(Model):
    name = "adaptor"
    title = "Adaptor grammar"
    summary = "Learns which prefixes, stems and suffixes recur in a word list, by a vote over many analyses."
    settings_type = AdaptorSettings

    def __init__(self, seed: int = 0, **settings: object) -> None:
        super().__init__(seed, **settings)
        if self.settings.preset == "LIMS":
            usual = AdaptorSettings()
            left = {k: v for k, v in _LIMS.items() if getattr(self.settings, k) == getattr(usual, k)}
            self.settings = structs.replace(self.settings, **left)
        chosen, own = self.settings, self.settings.own_grammar.strip()
        self._title = "Your grammar" if own else chosen.grammar
        self._text = chosen.own_grammar if own else grammar_text(chosen.grammar)
        self._first_text = grammar_text(chosen.first_grammar)
        self._seedable = any(key in read_grammar(self._text).marks for key in SEEDS)
        if chosen.cascade and not self._seedable:
            raise SegkitError("For a cascade, the grammar needs a line such as “seed suffixes: Ending”.")
        if chosen.cascade and "prefix" not in read_grammar(self._first_text).marks:
            raise SegkitError(f"{chosen.first_grammar} finds no affixes, so it cannot begin a cascade.")

    def _fit(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        from segkit.models.adaptor.voters import Recipe, Voter, hold_vote

        chosen = self.settings
        self._spelling = spelling = Spelling((entry.word for entry in entries), self.knowledge.letters)
        self._labeller = Labeller(spelling, entries, self.knowledge)
        known = self.knowledge.affixes if chosen.use_known_affixes and self._seedable else ()
        recipe = Recipe(
            self._title,
            self._text,
            chosen.chains,
            chosen.sweeps,
            min(chosen.samples, (chosen.sweeps + 1) // 2),
            affix_codes(spelling, known, Kind.PREFIX),
            affix_codes(spelling, known, Kind.SUFFIX),
            seeds_adapted=chosen.remember_affixes,
            first_grammar=self._first_text if chosen.cascade else "",
            cascaded=chosen.cascade_affixes if chosen.cascade else 0,
        )
        voter = Voter(recipe, spelling, self.seed, self.memo)
        hold_vote([voter], [], monitor, lambda voters: self._adopt(voters[0]))
        self._adopt(voter)

    def _relearn(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        self._labeller = Labeller(self._spelling, entries, self.knowledge)

    def _adopt(self, voter: "Voter") -> None:
        words = self._spelling.types
        votes = zip(words, by_word(voter.shares(words)[:, 0], words), strict=True)
        self._counts = Counter(morph for word, shares in votes for morph in pieces(word, self._cuts(shares)))
        self._voter = voter

    def _cuts(self, shares: Sequence[float]) -> Cuts:
        threshold = self.settings.threshold if len(shares) >= _SHORTEST_CUT else 2
        return tuple([at for at, share in enumerate(shares) if at and share >= threshold])

    def _segment(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]:
        found, threshold, recipe = [], self.settings.threshold, self._voter.recipe
        doubt = 0.03 + 0.2 / (recipe.chains * recipe.samples)  # No vote is certain, least of all one sample.
        for batch, step in steps(entries, monitor):
            words = [self._spelling.code(entry.word) for entry in batch]
            cut, stem = self._voter.shares(words, step).T
            # A cut that just reaches the threshold is as likely as not.
            odds = (cut + doubt) / (1 - cut + doubt) * (1 - threshold + doubt) / (threshold + doubt)
            columns = (by_word(values, words) for values in (cut, odds / (1 + odds), stem))
            for entry, word, shares, chances, votes in zip(batch, words, *columns, strict=True):
                best = self._cuts(shares)
                ways = (best, *near_misses(best, chances))
                readings = [(cuts, likeliest_stem(word, cuts, self._counts, votes)) for cuts in ways]
                confidence = calibrated(agreement(best, chances), *_CALIBRATION)
                found.append(self._labeller.suggestion(entry, readings, confidence))
        return found

    def evidence(self) -> Evidence:
        if not self._fitted:
            return super().evidence()
        recipe = self._voter.recipe
        seeds = len(recipe.prefixes + recipe.suffixes)
        how = [f"Adaptor grammar: {recipe.title}"]
        how += [f"seeded with {seeds} of your affixes"] * bool(seeds)
        how += [f"cascaded from {self.settings.first_grammar}"] * bool(recipe.first_grammar)
        votes = recipe.chains * recipe.samples
        how += ["as in the last sample" if votes == 1 else f"by a vote of {votes:,} samples"]
        return Evidence(", ".join(how) + ".", traces=self._voter.traces)
