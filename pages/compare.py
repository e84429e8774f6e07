"""The compare page."""

from segkit.ui import shell

workspace = shell.require("")
