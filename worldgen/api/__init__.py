"""The public functions, and a world as users hold it."""
