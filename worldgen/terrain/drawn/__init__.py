"""Terrain that follows a drawing. These stages stand in for the drift, and steer the landforms."""
