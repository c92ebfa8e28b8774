"""From sightings to a map between postures and the image, and back."""
