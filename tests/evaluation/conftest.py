import pytest

from segkit import models
from tests.evaluation.words import HalfKnower, Knower, Parrot, QuietParrot


@pytest.fixture
def toys(monkeypatch):
    """Instant models take the place of the usual line-up. The real ones can still be asked for by name."""
    classes = {kind.name: kind for kind in (Knower, HalfKnower, Parrot, QuietParrot)}
    real = {name: models.model_class(name) for name in ("auto", "miaseg", "morfessor")}
    monkeypatch.setattr(models, "MODELS", classes)
    monkeypatch.setattr(models, "model_class", (classes | real).__getitem__)
