"""Starting the simulated graph, for the launch file and for the self-contained demo."""
