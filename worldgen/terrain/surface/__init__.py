"""Surface processes: erosion, shelves, subsidence and sea level."""
