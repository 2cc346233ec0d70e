"""The terminal tutor. Panes draw a session on a page, and one Textual widget shows the page."""
