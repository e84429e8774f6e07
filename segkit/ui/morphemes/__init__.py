"""The views of the Morphemes page. Each is drawn from a workspace, its state and a word class."""
