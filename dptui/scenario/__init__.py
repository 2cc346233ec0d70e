"""Scenario files: their schema, loading, overrides and saving."""
