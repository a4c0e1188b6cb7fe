"""Where each land cell's water goes."""
