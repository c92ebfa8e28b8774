"""The body schema, which joins vision, posture and touch."""
