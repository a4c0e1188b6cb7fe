"""Sunlight, radiation, and the heat that they leave in the air and the sea."""
