"""The default word learner: names spread over trees of the skin. docs/naming.md explains it."""
