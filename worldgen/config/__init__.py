"""The config: its schema, its presets, and reading and writing it."""
