"""From sensors to contacts."""
