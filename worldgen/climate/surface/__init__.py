"""What lies under the air: the sea, snow and ice."""
