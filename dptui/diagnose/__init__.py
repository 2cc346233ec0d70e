"""Comparing: a run with the book's numbers, with another run, and with a learner's own output."""
