"""Small invented data, and models that show what they were given."""

from itertools import product

from segkit.core import leipzig
from segkit.core.analysis import Analysis
from segkit.core.entries import Decision, Entry, How, Status, Suggestion
from segkit.models.shared.base import Model

STEMS = ["talo", "kissa", "puro", "meri", "lintu", "koira", "sana", "veli", "tuuli", "ranta"]
FORMS = ["-".join(filter(None, parts)) for parts in product(STEMS, ["", "mek"], ["", "du", "gah"])]


def approved(*forms, how=How.IMPORTED, **fields):
    word = forms[0].replace("-", "")
    analyses = tuple(leipzig.parse(word, form) for form in forms)
    return Entry(word, decision=Decision(Status.APPROVED, analyses, how), **fields)


def suggested(form):
    return Suggestion(leipzig.parse(form.replace("-", ""), form))


class Parrot(Model):
    """Repeats any answer that reached it by any road, and otherwise leaves the word whole."""

    name, title, summary = "parrot", "Parrot", ""
    learns_from_approvals = True

    def _fit(self, entries, monitor):
        self.heard = {e.word.lower(): a.cuts for e in entries if e.decision for a in e.decision.analyses}

    def _segment(self, entries, monitor):
        return [Suggestion(Analysis.from_cuts(entry.word, self._cuts(entry))) for entry in entries]

    def _cuts(self, entry):
        if entry.decision and entry.decision.analyses:
            return entry.decision.analyses[0].cuts
        known = [len(entry.word) - len(a.form) for a in self.knowledge.affixes if entry.word.endswith(a.form)]
        return self.heard.get(entry.word.lower(), known[:1])


class QuietParrot(Parrot):
    """Does the same, while it claims not to learn from approvals."""

    name, title = "quiet", "Quiet parrot"
    learns_from_approvals = False


class Knower(Model):
    """Knows the suffixes of `FORMS`."""

    name, title, summary = "knower", "Knower", ""
    suffixes = ("du", "gah", "mek")

    def _fit(self, entries, monitor):
        pass

    def _segment(self, entries, monitor):
        return [Suggestion(Analysis.from_cuts(entry.word, self._cuts(entry.word))) for entry in entries]

    def _cuts(self, word):
        return [word.index(suffix) for suffix in self.suffixes if suffix in word]


class HalfKnower(Knower):
    name, title = "half", "Half knower"
    suffixes = ("du", "gah")
