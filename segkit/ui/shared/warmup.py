"""Loads the heavy libraries once, on one thread at a time."""

import threading
from importlib import import_module

_loading = threading.Lock()


def load() -> None:
    """Two threads that enter one package by different modules can each be handed it half made."""
    with _loading:
        for module in ("pandas", "altair", "numba"):
            import_module(module)
