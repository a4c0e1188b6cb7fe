"""The one way from pixels to the sphere."""
