"""What the parts of the body are called, learned from skin and words."""
