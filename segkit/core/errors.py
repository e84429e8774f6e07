"""The errors that a user is meant to read."""


class SegkitError(Exception):
    """Something is wrong with the input. The message says where and why, in a linguist's words."""


class Cancelled(Exception):
    """The user stopped the work."""
