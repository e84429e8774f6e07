"""Slow results kept in a model's memo. The memo travels with the project, so nothing in it is trusted."""

import zlib
from hashlib import blake2b
from typing import TypeVar

import msgspec

from segkit.models.shared.base import Memo

Kept = TypeVar("Kept")


def memo_key(name: str, *inputs: object) -> str:
    """`name` carries a number, to be raised whenever the same inputs would give another result."""
    return f"{name}:{blake2b(ascii(inputs).encode(), digest_size=16).hexdigest()}"


def keep(memo: Memo, key: str, value: object) -> None:
    memo[key] = zlib.compress(msgspec.msgpack.encode(value))


def recall(memo: Memo, key: str, kind: type[Kept], most_bytes: int) -> Kept | None:
    """What was kept, if it is whole and of the right type. The caller checks that it fits the words."""
    unpacker = zlib.decompressobj()
    try:
        packed = unpacker.decompress(memo.get(key, b""), most_bytes)
        return msgspec.msgpack.decode(packed, type=kind) if unpacker.eof else None
    except (zlib.error, ValueError, msgspec.DecodeError):
        return None
