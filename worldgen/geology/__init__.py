"""What the ground is made of, worked out from a finished world."""
