"""The keys that let a browser list every project, where others may reach the same address."""

import hmac
import os
import secrets
from contextlib import suppress

from segkit.project import library

_single_use: set[str] = set()


def key() -> str:
    """The lasting key, in a file that only this account can read."""
    path = library.folder("keys") / "owner"
    with (
        suppress(FileExistsError),
        os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file,
    ):
        file.write(secrets.token_hex(24).encode())
    return path.read_text(encoding="ascii", errors="replace").strip()


def single_use_key() -> str:
    """For the link that a browser is started with, since other accounts can read a program's arguments."""
    _single_use.add(made := secrets.token_hex(24))
    return made


def admits(shown: str) -> bool:
    with suppress(KeyError):
        _single_use.remove(shown)
        return True
    return bool(shown) and hmac.compare_digest(shown.encode(), key().encode())
