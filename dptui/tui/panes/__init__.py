"""Each pane draws one part of the screen from a frame, and changes nothing in the run."""
