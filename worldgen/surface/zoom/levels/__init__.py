"""The ground at levels that each halve the cells of the last, in tiles worked out on demand."""
