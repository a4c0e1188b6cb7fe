"""3D simplex noise, and fractal sums of it."""
