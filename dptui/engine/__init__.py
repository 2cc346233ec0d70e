"""The model, the Bellman backup, ties, the algorithms as generators, and their history."""
