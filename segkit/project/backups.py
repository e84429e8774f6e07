"""A few automatic copies of a project, in a folder of their own."""

import logging
import threading
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from segkit.project import contents
from segkit.project.contents import Contents
from segkit.project.store import StoreError

KEPT = 3
MOST_BYTES = 300 * 2**20  # For one project's copies together. The latest is kept whatever its size.
DELAY_SECONDS = 30.0


class Backups:
    def __init__(self, project: Path, folder: Path) -> None:
        self.project, self.folder = project, folder
        self.found_damage = False
        self._delay = DELAY_SECONDS
        self._timer: threading.Timer | None = None
        self._copying = threading.Lock()

    def copies(self) -> list[Path]:
        """The latest first. Each is named for the moment when it was made."""
        return sorted(self.folder.glob("copy-*.segkit"), reverse=True)

    def good(self) -> Iterator[tuple[Contents, str]]:
        """Each sound copy with its date, the latest first."""
        for path in self.copies():
            if (found := contents.read(path)).sound:
                yield found, time.strftime("%d %b %Y at %H:%M", time.localtime(path.stat().st_mtime))

    def set_aside(self, name: str) -> Path:
        """Where to keep the project's file itself, before it is repaired or migrated."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        return self.folder / f"{name}.segkit"

    def copy(self, known: Contents | None = None) -> None:
        """Copy the project, unless the latest copy has it all. A damaged one never pushes a good copy out."""
        began = time.monotonic()
        with self._copying:
            try:
                found = known or contents.read(self.project)
                self.found_damage = not found.sound
                ending = f"-{found.revision}.segkit"
                if found.sound and not any(path.name.endswith(ending) for path in self.copies()[:1]):
                    draft = self.set_aside(f"draft-{threading.get_native_id()}")
                    try:
                        replace(found, memos={}).save(draft)
                        draft.replace(self.folder / f"copy-{time.time_ns():020}{ending}")
                    finally:
                        draft.unlink(missing_ok=True)
                    self._prune()
            except (OSError, StoreError) as error:
                logging.getLogger(__name__).warning("No automatic copy could be made: %s", error)
        self._delay = max(DELAY_SECONDS, 50 * (time.monotonic() - began))

    def copy_soon(self) -> None:
        """One copy serves a run of edits, and a large project is copied less often."""
        if not (self._timer and self._timer.is_alive()):
            self._timer = threading.Timer(self._delay, self.copy)
            self._timer.daemon = True
            self._timer.start()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _prune(self) -> None:
        total = 0
        for number, path in enumerate(self.copies()):
            total += path.stat().st_size
            if number and (number >= KEPT or total > MOST_BYTES):
                path.unlink()
        for left in self.folder.glob("draft-*"):
            if time.time() - left.stat().st_mtime > 3600:  # Left by a server that was killed.
                left.unlink()
