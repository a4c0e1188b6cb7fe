"""A world's shores, rivers and borders as shapes in longitude and latitude."""
