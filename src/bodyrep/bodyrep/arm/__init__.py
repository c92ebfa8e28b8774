"""A lab's own arm: its configuration file, its limits, and how it may be moved."""
