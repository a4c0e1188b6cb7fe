"""Lines and text over a picture, and the files that keep them as lines and text."""
