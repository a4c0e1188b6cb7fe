"""Wind, and the water that it carries."""
