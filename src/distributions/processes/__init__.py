"""Random distributions: stick-breaking weights, partitions and measures."""
