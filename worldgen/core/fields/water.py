"""Fields that the water stages write."""
