"""The JIT, threads and shared curves. Nothing here knows of spheres or planets."""
