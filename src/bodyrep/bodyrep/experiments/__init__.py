"""Experiments that measure the learners. Those in MuJoCo need the `sim` extra."""
