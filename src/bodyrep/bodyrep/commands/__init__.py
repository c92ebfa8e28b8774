"""What each subcommand of `bodyrep` does."""
