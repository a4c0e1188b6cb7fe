"""What rivers, waves and the sea make of that relief."""
