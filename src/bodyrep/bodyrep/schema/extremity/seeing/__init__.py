"""From frames to sightings: the body's silhouette and ends, and whether the camera has turned or moved."""
