"""Which projects this browser may list: those that it has opened, or with the owner's key all of them."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from segkit.project import access
from segkit.ui.shared.privacy import is_personal

LASTING = ("keyring", "owner", "opened")  # What a tab remembers from one project to the next.


@cache
def _component() -> Any:
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return st.components.v2.component("segkit_keyring", js=script)


def _ring() -> dict[str, Any] | None:
    ring = (st.session_state.get("keyring") or {}).get("ring")
    return ring if isinstance(ring, dict) else None


def arrive() -> None:
    """Take the key out of the link, so that the link can be passed on."""
    shown = [st.query_params.pop("key", ""), (_ring() or {}).get("key", "")]
    if is_personal() and not is_owner() and any(access.admits(str(key)) for key in shown):
        st.session_state["owner"] = True


def keyring(asking: bool) -> None:
    """Have the browser remember this visit and, if `asking`, tell of its earlier ones."""
    key, opened = access.key() if is_owner() else "", sorted(st.session_state.get("opened", ()))
    data = {"key": key, "opened": opened, "asking": asking, "told": _ring()}
    with st.container(key="unseen"):
        _component()(key="keyring", data=data, on_ring_change=lambda: None)


def note_opened(project: str) -> None:
    st.session_state.setdefault("opened", set()).add(project)


def is_owner() -> bool:
    return bool(st.session_state.get("owner"))


def has_answered() -> bool:
    return _ring() is not None


def projects() -> set[str] | None:
    """The ids that may be listed, or None for all."""
    earlier = map(str, (_ring() or {}).get("projects", ()))
    return None if is_owner() else {*earlier, *st.session_state.get("opened", ())}
