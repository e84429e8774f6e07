"""The models. A new one is a module with a `Model` subclass, and a line in `MODELS`."""

from importlib import import_module

from segkit.core.errors import SegkitError
from segkit.models.shared.base import Model

# Classes are named and not imported, so that listing the models does not load numba.
MODELS = {
    "auto": "auto:Auto",
    "miaseg": "miaseg:Miaseg",
    "aligner": "aligner:Aligner",
    "adaptor": "adaptor:Adaptor",
    "morfessor": "morfessor:Morfessor",
    "tagger": "tagger:Tagger",
}


def model_class(name: str) -> type[Model]:
    if name not in MODELS:
        raise SegkitError(f"There is no model “{name}”. The models are: {', '.join(MODELS)}.")
    module, _, cls = MODELS[name].partition(":")
    found: type[Model] = getattr(import_module(f"{__name__}.{module}"), cls)
    return found


def create(name: str = "auto", /, seed: int = 0, **settings: object) -> Model:
    """An unfitted model. Settings may be given as text, as on the command line."""
    return model_class(name)(seed, **settings)
