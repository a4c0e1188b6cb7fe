"""From a world's cells to a picture's pixels."""
