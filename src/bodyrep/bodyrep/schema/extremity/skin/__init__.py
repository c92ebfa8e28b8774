"""Where the patches of skin appear, learned from where they are seen touched."""
