"""The table scene: its numbers, the probing policy and the scoring. No learner imports this."""
