"""A user's own map, onto the grid."""
