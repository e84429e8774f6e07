"""The aligner: segkit's own model for words with features."""


def __getattr__(name: str) -> type:
    """Until the lattice lands, the aligner answers with minimal pairs."""
    if name != "Aligner":
        raise AttributeError(name)
    from segkit.models.miaseg import Miaseg

    return type("Aligner", (Miaseg,), {"name": "aligner", "title": "Aligner"})
