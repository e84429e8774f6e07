"""Tables of every shape, in and out: from a sheet's cells, by a proposal, to entries, and back."""
