"""What every law shares: parameter checks, flags, edges, fast paths and random streams."""
