"""The ground, its water and its fields at any points."""
