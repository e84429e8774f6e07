"""Starts the app's server, on this computer alone."""

import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Sequence
from contextlib import suppress

from segkit import models
from segkit.core.entries import Entry
from segkit.core.errors import SegkitError
from segkit.core.paths import APP_FOLDER
from segkit.project import access
from segkit.ui.shared import warmup

_ADDRESS = "127.0.0.1"
_USUAL_PORTS = range(8501, 8601)


def launch(port: int | None, open_browser: bool, public_hosts: Sequence[str] = ()) -> None:
    from streamlit.web.cli import main as streamlit

    from segkit.ui.shared.privacy import LOCAL_HOSTS, stop_address_lookups

    free = next((p for p in ([port] if port else _USUAL_PORTS) if not _answers(p)), None)
    if free is None:
        raise SegkitError(f"Port {port or _USUAL_PORTS[0]} is in use. Choose another with --port.")
    stop_address_lookups()
    # Models run on threads beside the pages, which should not wait long for their turn.
    sys.setswitchinterval(0.001)
    threading.Thread(target=_welcome, args=(free, open_browser, bool(public_hosts)), daemon=True).start()
    flags = [
        f"--server.address={_ADDRESS}",
        f"--server.port={free}",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
        "--logger.hideWelcomeMessage=true",
        *(f"--server.allowedHosts={host}" for host in (*LOCAL_HOSTS, *public_hosts)),
    ]
    streamlit(["run", str(APP_FOLDER / "app.py"), *flags])


def _answers(port: int) -> bool:
    with suppress(OSError), socket.create_connection((_ADDRESS, port), timeout=0.2):
        return True
    return False


def _welcome(port: int, open_browser: bool, public: bool) -> None:
    while not _answers(port):
        time.sleep(0.05)
    link = f"http://{_ADDRESS}:{port}"
    printed = link if public else f"{link}/?key={access.key()}"
    print(
        f"segkit is running at {printed}\nKeep this window open while you work. Ctrl+C stops it.", flush=True
    )
    if open_browser:
        webbrowser.open(link if public else f"{link}/?key={access.single_use_key()}")
    warmup.load()  # While the user finds their file, so that its first results need not wait.
    models.create("aligner").fit([Entry("a", "a", ()), Entry("ab", "a", ("B",))])
