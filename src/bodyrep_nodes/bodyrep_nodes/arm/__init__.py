"""Starting the graph for a physical arm, and commanding its controller."""
