"""The one way that kernels are compiled: without the GIL, and cached wherever a cache can be written."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(**options: object) -> Callable[[Function], Function]:
    """A cached kernel goes stale if a kernel that it calls changes in another file, so keep them together."""

    def compiled(function: Function) -> Function:
        jit: dict[str, Any] = {"nogil": True, "error_model": "numpy", **options}
        try:
            return cast(Function, numba.njit(cache=True, **jit)(function))
        except RuntimeError:  # Neither the installation nor the user's cache folder is writable.
            return cast(Function, numba.njit(**jit)(function))

    return compiled
