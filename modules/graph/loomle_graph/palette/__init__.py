"""What can be added to a graph. docs/graphs.md lists the ids and says how a search is ranked."""
