"""From joint states to postures, and the map that organises them."""
