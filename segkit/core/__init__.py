"""Entries, analyses, texts, features and letters: the terms that every other part speaks in."""
