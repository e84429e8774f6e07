"""The review desk, and the courier that carries its edits to the server.

The courier is on every page, so that an edit made just before a change of page still arrives. It sends all
edits that are not yet acknowledged as one state value: Streamlit drops trigger values that come quickly.
Neither may stand in a fragment, since a restarted server ignores messages for fragments that it never drew.
"""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import streamlit as st

from segkit.project import edits
from segkit.project.store import StoreError
from segkit.project.workspace import Workspace


@cache
def _source(*names: str) -> str:
    """Script files are joined into one module, and so share one scope."""
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


@cache
def _components() -> tuple[Any, Any]:
    return (
        st.components.v2.component("segkit_courier", js=_source("outbox.js", "courier.js")),
        st.components.v2.component(
            "segkit_desk",
            css=_source("desk.css"),
            js=_source(
                "outbox.js", "analysis.js", "state.js", "rows.js", "panel.js", "commands.js", "desk.js"
            ),
        ),
    )


def courier(workspace: Workspace) -> str:
    """Save the edits that this tab has sent, and acknowledge them. Returns why any must wait."""
    sent = (st.session_state.get("courier") or {}).get("outbox") or {}
    answered, replies, trouble = st.session_state.get("replies", {}), {}, ""
    for raw in sent.get("edits", ()) if sent.get("project") == workspace.id else ():
        token = raw["token"]
        try:
            replies[token] = answered.get(token) or edits.apply(workspace, msgspec.convert(raw, edits.Edit))
        except msgspec.ValidationError:
            replies[token] = edits.Reply(
                error="An edit was not understood, and was not saved. Reload the page."
            )
        except StoreError as error:
            trouble = str(error)
            break
    st.session_state["replies"] = replies
    data = {"project": workspace.id, "replies": msgspec.to_builtins(replies), "trouble": trouble}
    _components()[0](key="courier", data=data, on_outbox_change=lambda: None)
    return trouble


def position(listing: str) -> tuple[list[str], list[str]]:
    """The ids that the desk shows now, and all that it has shown, of the list named `listing`."""
    place = (st.session_state.get("desk") or {}).get("place") or {}
    return (place["view"], place["seen"]) if place.get("listing") == listing else ([], [])


def draw(data: dict[str, Any]) -> None:
    _components()[1](key="desk", data=msgspec.to_builtins(data), on_place_change=lambda: None)
