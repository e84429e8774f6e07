"""Which words to look at first, and how one correction carries over to others."""
