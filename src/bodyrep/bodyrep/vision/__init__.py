"""From a camera frame to a percept."""
