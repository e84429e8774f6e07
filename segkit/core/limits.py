"""The stated limits on input."""

MAX_FILE_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_ENTRIES = 500_000
MAX_GRAPHEMES = 200
MAX_FEATURES = 30
MAX_ALTERNATIVES = 4  # The other analyses that the aligner offers for a word.
