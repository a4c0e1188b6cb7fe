"""Building a plan's worlds on workers."""
