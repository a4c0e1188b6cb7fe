"""Triangle meshes of the sphere."""
