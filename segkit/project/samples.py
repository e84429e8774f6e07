"""The sample files. They are model-written illustrations, and no evidence of accuracy."""

from dataclasses import dataclass

from segkit import formats
from segkit.core.entries import Entry
from segkit.core.paths import APP_FOLDER
from segkit.core.sources import Dataset

NOTE = "This sample is a model-written illustration, not checked by speakers. Scores on it prove nothing."
FOLDER = APP_FOLDER / "sample_data"


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    file: str

    def dataset(self) -> Dataset:
        return formats.read(FOLDER / self.file)

    def references(self) -> tuple[Entry, ...]:
        """The same entries with their reference analyses, which are for scoring only."""
        return formats.read((FOLDER / self.file).with_suffix(".reference.tsv")).entries


SAMPLES = (
    Sample("Turkish nouns", "Lemma, form and features, as in UniMorph", "turkish_nouns.tsv"),
    Sample("Swahili verbs", "A workbook of prefixing verbs", "swahili_verbs.xlsx"),
    Sample("Quechua words", "A bare word list, with no features", "quechua_words.txt"),
)
