"""Projections, lines, and the page round a map."""
