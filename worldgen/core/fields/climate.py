"""Fields that the climate stages write."""
