"""The config, and the list of stages that it drives."""
