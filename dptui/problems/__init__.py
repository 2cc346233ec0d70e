"""Each kind of problem: its settings, and how they build a model."""
