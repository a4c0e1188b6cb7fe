"""The relief that tectonics raises."""
