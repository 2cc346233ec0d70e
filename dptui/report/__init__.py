"""Results as text, JSON, CSV and figures."""
