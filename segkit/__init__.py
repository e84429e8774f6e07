"""Find, inspect and correct the morphemes of a little-described language."""
