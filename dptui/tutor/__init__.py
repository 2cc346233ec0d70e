"""Teaching: narration, questions and lessons."""
