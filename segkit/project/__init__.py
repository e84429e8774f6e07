"""A user's work on one language: its file, its history and its background jobs."""
