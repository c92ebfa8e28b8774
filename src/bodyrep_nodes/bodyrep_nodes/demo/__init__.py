"""The self-contained demo: it runs the simulated graph, watches it from outside, and reports."""
